#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "parsers/heap/heap.h"

namespace dumpsleuth::hprof {

// The one way to read a dump's bytes. A read past the end gives zero or nothing, and `ok` stays false from then on.
class Cursor {
 public:
  Cursor(std::string_view bytes, std::size_t id_size) : at_(bytes.data()), left_(bytes.size()), id_size_(id_size) {}

  bool ok() const { return ok_; }
  std::size_t left() const { return left_; }
  std::size_t id_size() const { return id_size_; }
  const char* position() const { return at_; }

  std::string_view bytes(std::uint64_t count) {
    if (count > left_) [[unlikely]] {
      ok_ = false;
      left_ = 0;
      return {at_, at_};
    }
    const std::string_view taken(at_, count);
    at_ += count;
    left_ -= count;
    return taken;
  }

  Cursor& skip(std::uint64_t count) {
    bytes(count);
    return *this;
  }

  std::uint8_t u1() { return number<std::uint8_t>(); }
  std::uint16_t u2() { return number<std::uint16_t>(); }
  std::uint32_t u4() { return number<std::uint32_t>(); }
  std::uint64_t u8() { return number<std::uint64_t>(); }
  ObjectId id() { return id_size_ == 8 ? u8() : u4(); }

 private:
  template <typename T>
  T number() {
    const std::string_view raw = bytes(sizeof(T));
    if (raw.empty()) return 0;
    T value;
    std::memcpy(&value, raw.data(), sizeof(T));
    if constexpr (std::endian::native == std::endian::big || sizeof(T) == 1) {
      return value;
    } else if constexpr (sizeof(T) == 2) {
      return __builtin_bswap16(value);
    } else if constexpr (sizeof(T) == 4) {
      return __builtin_bswap32(value);
    } else {
      return __builtin_bswap64(value);
    }
  }

  const char* at_;
  std::size_t left_;
  std::size_t id_size_;
  bool ok_ = true;
};

// A whole hprof file.
struct Dump {
  std::string_view name;
  std::string_view bytes;
  std::size_t id_size = 8;

  Cursor read(std::string_view part) const { return {part, id_size}; }
  Cursor read_at(std::size_t offset) const { return read(bytes).skip(offset); }
  std::size_t offset_of(const Cursor& cursor) const { return cursor.position() - bytes.data(); }
};

}  // namespace dumpsleuth::hprof
