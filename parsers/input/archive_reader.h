#pragma once

#include <memory>
#include <optional>

#include "parsers/input/input_file.h"
#include "parsers/input/spool.h"

struct archive;
struct archive_entry;

namespace dumpsleuth {

// Gives the files in a zip or tar, or the one file in a zstd, xz, bzip2 or lz4 stream.
class ArchiveReader {
 public:
  // Throws InputError, as does `next`.
  ArchiveReader(const InputFile& packed, Allowance& allowance, const Progress& progress);

  std::optional<InputFile> next();
  // Whether the archive ended early, so that members may be missing.
  bool is_cut() const { return is_cut_; }

 private:
  InputFile describe(archive_entry* entry) const;
  void read_content(archive_entry* entry, InputFile& file);
  void note_cut_or_throw(std::string_view name);

  const InputFile& packed_;
  Allowance& allowance_;
  const Progress& progress_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  bool is_cut_ = false;
};

}  // namespace dumpsleuth
