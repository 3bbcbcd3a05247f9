#include <fmt/core.h>
#include <iconv.h>

#include <array>
#include <cerrno>

#include "parsers/error.h"
#include "parsers/input/input_file.h"

namespace dumpsleuth {
namespace {

// iconv takes the byte order from the mark, and drops it.
std::string to_utf8(const InputFile& file, const char* encoding) {
  const iconv_t opened = ::iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw InputError(file.name, fmt::format("is {}, which this system cannot convert; save it as UTF-8", encoding));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, ::iconv_close);

  char* in = const_cast<char*>(file.content.view.data());
  std::size_t in_left = file.content.view.size();
  std::string text;
  text.reserve(in_left / 2);
  std::array<char, 1 << 16> block;
  int error = E2BIG;
  while (error == E2BIG) {
    char* out = block.data();
    std::size_t out_left = block.size();
    error = ::iconv(converter.get(), &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1) ? errno : 0;
    text.append(block.data(), out);
  }
  // EINVAL is no fault here: a file that was cut short may end in half a character.
  if (error == EILSEQ) {
    throw InputError(fmt::format("{}: byte {}", file.name, file.content.view.size() - in_left),
                     fmt::format("is not valid {}", encoding));
  }
  return text;
}

}  // namespace

Bytes as_text(const InputFile& file) {
  using namespace std::string_view_literals;
  const std::string_view bytes = file.content.view;
  if (bytes.starts_with("\xef\xbb\xbf")) return {bytes.substr(3), file.content.owner};
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
    return Bytes::copy_of(to_utf8(file, "UTF-32"));
  }
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) return Bytes::copy_of(to_utf8(file, "UTF-16"));
  return file.content;
}

}  // namespace dumpsleuth
