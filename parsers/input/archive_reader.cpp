#include "parsers/input/archive_reader.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <clocale>

#include "parsers/input/signatures.h"

namespace dumpsleuth {
namespace {

// libarchive converts members' names to the thread's locale, and drops those that do not fit it.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = ::uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { ::uselocale(previous_); }

 private:
  locale_t previous_;
};

}  // namespace

ArchiveReader::ArchiveReader(const InputFile& packed, Allowance& allowance, const Progress& progress)
    : packed_(packed), allowance_(allowance), progress_(progress), archive_(archive_read_new(), archive_read_free) {
  archive* reader = archive_.get();
  const std::string_view bytes = packed.content.view;
  if (signatures::is_tar(bytes)) {
    archive_read_support_format_tar(reader);
  } else if (bytes.starts_with("PK")) {
    archive_read_support_format_zip(reader);
  } else {
    archive_read_support_filter_zstd(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_lz4(reader);
    archive_read_support_format_raw(reader);
    archive_read_support_format_empty(reader);
  }
  if (archive_read_open_memory(reader, bytes.data(), bytes.size()) != ARCHIVE_OK) note_cut_or_throw(packed.name);
}

std::optional<InputFile> ArchiveReader::next() {
  const Utf8Locale locale;
  while (!is_cut_) {
    archive_entry* entry = nullptr;
    const int result = archive_read_next_header(archive_.get(), &entry);
    if (result == ARCHIVE_EOF) break;
    if (result != ARCHIVE_OK && result != ARCHIVE_WARN) {
      note_cut_or_throw(packed_.name);
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
      InputFile file = describe(entry);
      read_content(entry, file);
      if (file.is_member) file.stored = file.content;
      return file;
    }
  }
  return std::nullopt;
}

InputFile ArchiveReader::describe(archive_entry* entry) const {
  if (archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW) {
    if (archive_filter_count(archive_.get()) < 2) throw InputError(packed_.name, "the compressed data is corrupt");
    return packed_;
  }
  const char* path = archive_entry_pathname(entry);
  std::string_view member = path != nullptr ? path : "(unreadable name)";
  if (member.starts_with("./")) member.remove_prefix(2);
  InputFile file{.name = packed_.name + "/" + std::string(member), .is_member = true};
  if (archive_entry_mtime_is_set(entry) != 0) file.modified = archive_entry_mtime(entry);
  return file;
}

void ArchiveReader::read_content(archive_entry* entry, InputFile& file) {
  if (archive_entry_is_encrypted(entry) != 0) throw InputError(file.name, "is encrypted; unpack the archive first");
  Spool spool(file.name, allowance_);
  std::array<char, 1 << 16> block;
  la_ssize_t size = 0;
  while ((size = archive_read_data(archive_.get(), block.data(), block.size())) > 0) {
    spool.append({block.data(), static_cast<std::size_t>(size)});
    if (progress_) progress_("Unpacking", archive_filter_bytes(archive_.get(), -1), packed_.content.view.size());
  }
  if (size < 0) note_cut_or_throw(file.name);
  file.is_cut = file.is_cut || is_cut_;
  file.content = spool.finish();
}

void ArchiveReader::note_cut_or_throw(std::string_view name) {
  // libarchive has no error code for input that ends early.
  const char* words = archive_error_string(archive_.get());
  const std::string cause = words != nullptr ? words : "truncated";
  constexpr std::array<std::string_view, 3> kSigns = {"runcated", "No progress", "decompression failed (-5)"};
  is_cut_ = std::any_of(kSigns.begin(), kSigns.end(), [&](auto sign) { return cause.find(sign) != std::string::npos; });
  if (!is_cut_) throw InputError(name, "the compressed data is corrupt (" + cause.substr(0, cause.find('\n')) + ")");
}

}  // namespace dumpsleuth
