#pragma once

#include <algorithm>
#include <array>
#include <string_view>

// What the first bytes of a file say about it.
namespace dumpsleuth::signatures {

inline constexpr std::string_view kGzip = "\x1f\x8b\x08";

inline bool is_gzip(std::string_view head) { return head.starts_with(kGzip); }

inline bool is_tar(std::string_view head) {
  constexpr std::size_t kMagicOffset = 257;
  if (head.size() < kMagicOffset) return false;
  head.remove_prefix(kMagicOffset);
  return head.starts_with(std::string_view("ustar\0", 6)) || head.starts_with(std::string_view("ustar  \0", 8));
}

// Whether libarchive should read it. Left to decide, it takes a heap dump that ends with a jar's bytes for a zip.
inline bool is_archive(std::string_view head) {
  constexpr std::array<std::string_view, 7> kMagics = {
      "PK\x03\x04",        // zip
      "PK\x05\x06",        // empty zip
      "\x28\xb5\x2f\xfd",  // zstd
      "\x50\x2a\x4d\x18",  // zstd from pzstd
      "\xfd\x37zXZ",       // xz
      "BZh",               // bzip2
      "\x04\x22\x4d\x18",  // lz4
  };
  return is_tar(head) ||
         std::any_of(kMagics.begin(), kMagics.end(), [&](std::string_view magic) { return head.starts_with(magic); });
}

inline bool is_packed(std::string_view head) { return is_gzip(head) || is_archive(head); }

inline bool is_heap_dump(std::string_view head) { return head.starts_with("JAVA PROFILE "); }

}  // namespace dumpsleuth::signatures
