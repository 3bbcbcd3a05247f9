#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "parsers/heap/heap_contents.h"
#include "parsers/hprof/cursor.h"

// The records inside a heap segment, and the walker that every pass over them uses.
namespace dumpsleuth::hprof {

enum class Tag : std::uint8_t {
  JniGlobal = 0x01,
  JniLocal = 0x02,
  JavaFrame = 0x03,
  NativeStack = 0x04,
  StickyClass = 0x05,
  ThreadBlock = 0x06,
  MonitorUsed = 0x07,
  ThreadObject = 0x08,
  Class = 0x20,
  Instance = 0x21,
  ObjectArray = 0x22,
  PrimitiveArray = 0x23,
  UnknownRoot = 0xFF,
};

enum class Type : std::uint8_t { None = 0, Object = 2, Boolean = 4, Char, Float, Double, Byte, Short, Int, Long };
inline constexpr std::size_t kTypeCount = 12;

// Zero when `type` is no primitive type.
constexpr std::size_t primitive_size(Type type) {
  constexpr std::uint64_t kSizeNibbles = 0x8421'8421'0000;
  const auto number = static_cast<std::size_t>(type);
  return number < kTypeCount ? (kSizeNibbles >> (4 * number)) & 0xF : 0;
}

constexpr std::size_t size_of(Type type, std::size_t id_size) {
  return type == Type::Object ? id_size : primitive_size(type);
}

// Unknown when the bytes run out. An invalid type spoils the cursor.
Value read_value(Cursor& in, Type type);
Notation notation_of(Type type);

struct Record {
  Tag tag = Tag::UnknownRoot;
  Type element = Type::None;  // Of an array.
  std::uint8_t id_size = 8;
  std::uint32_t length = 0;  // Of an array.
  std::size_t offset = 0;    // In the file.
  ObjectId id = 0;
  ObjectId class_id = 0;  // Of an instance or an array of objects.
  std::string_view body;  // Field values or elements; for a class or a root, all that follows the id.

  Cursor read_body() const { return {body, id_size}; }
  bool is_instance_or_array() const { return tag >= Tag::Instance && tag <= Tag::PrimitiveArray; }
};

struct ClassRecord {
  struct Field {
    ObjectId name = 0;
    Type type = Type::None;
    Value value;  // Of a static field.
  };
  ObjectId super = 0;
  std::array<ObjectId, 3> attachments{};  // Loader, signers and protection domain.
  std::vector<Field> statics;
  std::vector<Field> fields;
};

// Reads what follows a class's id.
ClassRecord read_class(Cursor& in);

// The length of what follows a class's id; more than `rest` has when it is damaged.
std::size_t class_length(std::string_view rest, std::size_t id_size);

// The length of what follows a root's id; more than any file has when it is no root.
constexpr std::uint64_t root_length(Tag tag, std::size_t id_size) {
  switch (tag) {
    case Tag::UnknownRoot:
    case Tag::StickyClass:
    case Tag::MonitorUsed:
      return 0;
    case Tag::JniGlobal:
      return id_size;
    case Tag::NativeStack:
    case Tag::ThreadBlock:
      return 4;
    case Tag::JniLocal:
    case Tag::JavaFrame:
    case Tag::ThreadObject:
      return 8;
    default:
      return UINT64_MAX;
  }
}

// The records that begin in [begin, stop), none of which may reach past `end`.
struct Extent {
  std::size_t begin = 0;
  std::size_t stop = 0;
  std::size_t end = 0;
};

// How many records a walk is likely to take.
enum class Stretch : std::uint8_t { Long, Short };

namespace detail {

// Flattened so that each branch gets its own copy of `visit`, with the tag and the size of ids known. Asking for a
// whole header first lets the compiler drop the checks of its parts.
template <std::size_t kIdSize, Stretch kStretch, typename Visit>
[[gnu::flatten]] std::size_t walk(std::string_view file, Extent extent, Visit& visit) {
  constexpr std::size_t kReadAhead = 3072;  // The processor's own stops at each page.
  constexpr std::size_t kObjectHeader = 2 * kIdSize + 8;
  const char* const stop = file.data() + std::min(extent.stop, extent.end);
  const char* const end = file.data() + extent.end;
  const char* at = file.data() + extent.begin;
  while (at < stop) {
    if constexpr (kStretch == Stretch::Long) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the end, which a prefetch does not mind.
      __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(at) + kReadAhead));
    }
    Cursor in({at + 1, end}, kIdSize);
    Record record{
        .tag = static_cast<Tag>(*at), .id_size = kIdSize, .offset = static_cast<std::size_t>(at - file.data())};
    const auto deliver = [&](std::uint64_t length) {
      record.body = in.bytes(length);
      return in.ok() && visit(record);
    };
    if (record.tag == Tag::Instance) {
      if (in.left() < kObjectHeader) break;
      record.id = in.id();
      record.class_id = in.skip(4).id();
      if (!deliver(in.u4())) break;
    } else if (record.tag == Tag::PrimitiveArray) {
      if (in.left() < kIdSize + 9) break;
      record.id = in.id();
      record.length = in.skip(4).u4();
      record.element = static_cast<Type>(in.u1());
      const std::uint64_t size = primitive_size(record.element);
      if (size == 0 || !deliver(record.length * size)) break;
    } else if (record.tag == Tag::ObjectArray) {
      if (in.left() < kObjectHeader) break;
      record.id = in.id();
      record.length = in.skip(4).u4();
      record.element = Type::Object;
      record.class_id = in.id();
      if (!deliver(std::uint64_t{record.length} * kIdSize)) break;
    } else {
      record.id = in.id();
      if (!deliver(record.tag == Tag::Class ? class_length({in.position(), in.left()}, kIdSize)
                                            : root_length(record.tag, kIdSize)))
        break;
    }
    at = in.position();
  }
  return at - file.data();
}

}  // namespace detail

// Calls `bool visit(const Record&)` for each record. Returns the offset of the first record that lies beyond the
// extent, is damaged, or was answered with false.
template <Stretch kStretch = Stretch::Long, typename Visit>
std::size_t walk(const Dump& dump, Extent extent, Visit visit) {
  return dump.id_size == 8 ? detail::walk<8, kStretch>(dump.bytes, extent, visit)
                           : detail::walk<4, kStretch>(dump.bytes, extent, visit);
}

// The record at an offset where a walk has found one.
Record record_at(const Dump& dump, std::size_t offset);

}  // namespace dumpsleuth::hprof
