#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/progress.h"

namespace dumpsleuth {

// Read-only bytes and whatever keeps them alive: a mapping or a buffer. Cheap to copy.
struct Bytes {
  std::string_view view;
  std::shared_ptr<const void> owner;

  static Bytes copy_of(std::string content) {
    auto owned = std::make_shared<const std::string>(std::move(content));
    return {*owned, owned};
  }
};

// One file's content, decompressed.
struct InputFile {
  std::string name;  // The path as given; for a member of an archive, "bundle.zip/member".
  Bytes content;
  Bytes stored;                          // The file as it is on disk (for a member, `content`), for checksums.
  std::optional<std::int64_t> modified;  // Seconds since the epoch.
  bool is_member = false;                // Came out of an archive or a folder, where unrelated files are normal.
  bool is_cut = false;                   // The compressed stream ended early; `content` is what could be read.
  std::string damage;  // For a member that could not be unpacked, and so has no content: "file: cause".
};

// Opens a path, a pipe or "-", and unpacks it. An archive gives one file per member. Throws InputError.
std::vector<InputFile> open_input(const std::string& path, const Progress& progress = {});

// The same, but a folder gives the files under it, as if it were an archive.
std::vector<InputFile> open_file_or_folder(const std::string& path, const Progress& progress = {});

// Unpacks bytes that are already in memory.
std::vector<InputFile> unpack(InputFile file, const Progress& progress = {});

// The content as UTF-8 without a byte-order mark. Does not copy what already is. Line ends stay as they are.
Bytes as_text(const InputFile& file);

}  // namespace dumpsleuth
