#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace dumpsleuth {

// Zeroed memory straight from the system, in huge pages where it has them. Once such pages take three fifths of what
// the process may use, they come from allocate_file_pages.
std::shared_ptr<void> allocate_pages(std::size_t bytes);
// Zeroed pages of a temporary file, which the system can move to disk. Throws InputError.
std::shared_ptr<void> allocate_file_pages(std::size_t bytes);
// Tells the system that some whole pages will not be read again.
void discard_pages(void* start, std::size_t bytes);
// Asks for huge pages within this memory. Small ones take several times as long to fill.
void prefer_huge_pages(void* start, std::size_t bytes);

// Reserves room in a vector or a string that may take many megabytes.
template <typename List>
void reserve_large(List& list, std::size_t size) {
  list.reserve(size);
  prefer_huge_pages(list.data(), list.capacity() * sizeof(typename List::value_type));
}

// A zero-filled array with an entry per object of a heap. Unlike a vector it costs few page faults and TLB misses,
// takes no memory where it is not touched, and gives all of it back when it goes.
template <typename T>
class LargeArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  LargeArray() = default;
  explicit LargeArray(std::size_t size)
      // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers.
      : pages_(allocate_pages(size * sizeof(T))), items_(static_cast<T*>(pages_.get()), size) {}
  LargeArray(LargeArray&& other) noexcept { *this = std::move(other); }
  LargeArray& operator=(LargeArray&& other) noexcept {
    pages_ = std::move(other.pages_);
    items_ = std::exchange(other.items_, {});
    return *this;
  }

  std::size_t size() const { return items_.size(); }
  T& operator[](std::size_t index) { return items_[index]; }
  const T& operator[](std::size_t index) const { return items_[index]; }
  T* begin() { return items_.data(); }
  T* end() { return begin() + size(); }
  const T* begin() const { return items_.data(); }
  const T* end() const { return begin() + size(); }

  // Frees items that will not be read again. `first` must be at the start of a page.
  void discard(std::size_t first, std::size_t last) { discard_pages(begin() + first, (last - first) * sizeof(T)); }

 private:
  std::shared_ptr<void> pages_;
  std::span<T> items_;
};

}  // namespace dumpsleuth
