#include <fmt/core.h>

#include "parsers/input/archive_reader.h"
#include "parsers/input/gzip.h"
#include "parsers/input/input_file.h"
#include "parsers/input/signatures.h"
#include "parsers/limits.h"

namespace dumpsleuth {
namespace {

Allowance allowance_for(std::uint64_t packed_bytes) {
  return {.heap_bytes = limits::kUnpackedHeapBytes + limits::kHeapExpansion * packed_bytes,
          .other_bytes = limits::kUnpackedOtherBytes + limits::kOtherExpansion * packed_bytes,
          .memory_bytes = limits::kUnpackedBytesInMemory,
          .refusal =
              "expands past the limit for compressed input, as an archive bomb does; "
              "if you trust it, unpack it first"};
}

// Support bundles often include the application, whose thousands of classes are no evidence.
bool is_java_archive(const InputFile& file) {
  return file.is_member && (file.name.ends_with(".jar") || file.name.ends_with(".war") || file.name.ends_with(".ear"));
}

class Unpacker {
 public:
  Unpacker(const InputFile& outermost, const Progress& progress)
      : name_(outermost.name), allowance_(allowance_for(outermost.content.view.size())), progress_(progress) {}

  void add(InputFile file, std::size_t depth) {
    if (!signatures::is_packed(file.content.view) || is_java_archive(file)) {
      files_.push_back(std::move(file));
      return;
    }
    if (depth == limits::kPackingDepth) {
      throw NoRoomError(name_, fmt::format("is packed more than {} layers deep, which is the limit", depth));
    }
    try {
      if (signatures::is_gzip(file.content.view)) {
        add(inflated(file), depth + 1);
      } else {
        add_members(file, depth + 1);
      }
    } catch (const NoRoomError&) {
      throw;
    } catch (const InputError& error) {
      if (!file.is_member) throw;
      files_.push_back({.name = file.name, .is_member = true, .damage = error.what()});
    }
  }

  std::vector<InputFile> take_files() { return std::move(files_); }

 private:
  InputFile inflated(InputFile file) {
    Spool spool(file.name, allowance_);
    if (!inflate_gzip(file.content.view, spool, progress_)) file.is_cut = true;
    file.content = spool.finish();
    return file;
  }

  void add_members(const InputFile& archive, std::size_t depth) {
    ArchiveReader reader(archive, allowance_, progress_);
    bool is_stream = false;
    while (std::optional<InputFile> member = reader.next()) {
      if (++members_ > limits::kArchiveMembers) {
        throw NoRoomError(name_, fmt::format("holds more than {} files, which is the limit", limits::kArchiveMembers));
      }
      is_stream = member->name == archive.name;
      add(std::move(*member), depth);
    }
    if (!is_stream && (reader.is_cut() || archive.is_cut)) {
      files_.push_back({.name = archive.name,
                        .is_member = true,
                        .damage = archive.name + ": is cut short, and the rest of it is missing"});
    }
  }

  std::string name_;
  Allowance allowance_;
  const Progress& progress_;
  std::vector<InputFile> files_;
  std::size_t members_ = 0;
};

}  // namespace

std::vector<InputFile> unpack(InputFile file, const Progress& progress) {
  if (file.stored.view.empty()) file.stored = file.content;
  const std::string name = file.name;
  Unpacker unpacker(file, progress);
  unpacker.add(std::move(file), 0);
  std::vector<InputFile> files = unpacker.take_files();
  if (files.empty()) throw InputError(name, "is empty once unpacked");
  return files;
}

}  // namespace dumpsleuth
