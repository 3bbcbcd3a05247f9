#include "parsers/input/input_file.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <map>

#include "parsers/evidence.h"
#include "parsers/input/spool.h"
#include "parsers/limits.h"
#include "testing/catch.h"

namespace dumpsleuth {
namespace {

using Members = std::map<std::string, std::string>;

std::string packed(const Members& members, int (*set_format)(archive*), const char* filter = nullptr) {
  std::string out;
  archive* writer = archive_write_new();
  set_format(writer);
  if (filter != nullptr) archive_write_add_filter_by_name(writer, filter);
  archive_write_set_bytes_in_last_block(writer, 1);
  const auto collect = [](archive*, void* to, const void* bytes, std::size_t size) -> la_ssize_t {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_open(writer, &out, nullptr, collect, nullptr);
  for (const auto& [name, content] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, static_cast<la_int64_t>(content.size()));
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return out;
}

std::string compressed(const std::string& content, const char* filter = "gzip") {
  return packed({{"data", content}}, archive_write_set_format_raw, filter);
}

// Does not compress.
std::string noise(std::size_t size, std::uint64_t state = 1) {
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>((state = state * 6364136223846793005 + 1442695040888963407) >> 56);
  return bytes;
}

std::vector<InputFile> unpacked(const std::string& bytes, const char* name = "in") {
  return unpack({.name = name, .content = Bytes::copy_of(bytes)});
}

// Keeps a failed comparison from printing megabytes.
bool holds(const InputFile& file, const std::string& content) { return file.content.view == content; }

const std::string one_thread =
    "Full thread dump OpenJDK 64-Bit Server VM (25.472-b08 mixed mode):\n\n"
    "\"main\" #1 prio=5 os_prio=0 tid=0x00007f01 nid=0x3d93 runnable [0x00007f02]\n"
    "   java.lang.Thread.State: RUNNABLE\n\tat a.B.main(B.java:1)\n\nJNI global references: 5\n";

}  // namespace

TEST_CASE("a compressed file gives its content, and a cut one what is left") {
  const char* filter = GENERATE("gzip", "zstd", "xz", "bzip2", "lz4");
  CAPTURE(filter);
  const std::string content = noise(filter[0] == 'b' ? 1'500'000 : 600'000);
  const std::string bytes = compressed(content, filter);
  const InputFile whole = unpacked(bytes).at(0);
  CHECK(holds(whole, content));
  CHECK(whole.name == "in");
  CHECK(whole.stored.view.size() == bytes.size());
  CHECK_FALSE(whole.is_cut);
  if (filter[0] == 'l') return;  // Its one block is all or nothing.

  const InputFile cut = unpacked(bytes.substr(0, bytes.size() * 3 / 4)).at(0);
  CHECK(cut.is_cut);
  CHECK(cut.content.view.size() > content.size() / 2);
  CHECK(holds(cut, content.substr(0, cut.content.view.size())));
}

TEST_CASE("gzip members come out in order, even when their content looks like members") {
  std::string content;
  std::string bytes;
  for (std::uint64_t block = 1; block <= 12; ++block) {
    const std::string part =
        noise(70'000, block) + compressed("decoy") + noise(block == 5 ? 2'500'000 : 70'000, block + 20);
    content += part;
    bytes += compressed(part);
  }
  const InputFile whole = unpacked(bytes + std::string(100, '\0')).at(0);
  CHECK(holds(whole, content));
  CHECK_FALSE(whole.is_cut);
  CHECK(unpacked(bytes + "\x1f").at(0).is_cut);
}

TEST_CASE("gzip that is cut anywhere is never taken for whole") {
  const std::string bytes = compressed(one_thread);
  for (std::size_t size = 3; size < bytes.size(); ++size) {
    const InputFile cut = unpacked(bytes.substr(0, size)).at(0);
    CHECK(cut.is_cut);
    CHECK(one_thread.starts_with(cut.content.view));
  }
}

TEST_CASE("corrupt compressed data is refused") {
  std::string bytes = compressed(noise(5'000), GENERATE("gzip", "xz"));
  bytes[2'000] ^= 1;
  CHECK_THROWS_WITH(unpacked(bytes), ContainsSubstring("corrupt"));
}

TEST_CASE("archives are unpacked through all their layers") {
  const std::string inner = packed({{"a.txt.gz", compressed("first")}}, archive_write_set_format_zip);
  const auto files = unpacked(
      packed({{"./b.txt", "second"}, {"app.jar", inner}, {"logs.zip", inner}}, archive_write_set_format_pax, "gzip"));
  REQUIRE(files.size() == 3);
  CHECK(files[0].name == "in/b.txt");
  CHECK(holds(files[1], inner));
  CHECK(files[2].name == "in/logs.zip/a.txt.gz");
  CHECK(holds(files[2], "first"));
  CHECK(files[2].is_member);
}

TEST_CASE("a cut archive gives the members before the cut") {
  const std::string bytes = packed({{"a", "first"}, {"b", noise(400'000)}},
                                   GENERATE(&archive_write_set_format_zip, &archive_write_set_format_ustar));
  const auto files = unpacked(bytes.substr(0, bytes.size() / 2));
  REQUIRE(files.size() == 3);
  CHECK_FALSE(files[0].is_cut);
  CHECK(files[1].is_cut);
  CHECK(files[1].content.view.size() > 100'000);
  CHECK_THAT(files[2].damage, ContainsSubstring("cut short"));
}

TEST_CASE("packing has limits") {
  std::string nested = "core";
  for (std::size_t layer = 0; layer < limits::kPackingDepth; ++layer) nested = compressed(nested);
  CHECK(holds(unpacked(nested).at(0), "core"));
  CHECK_THROWS_WITH(unpacked(compressed(nested)), ContainsSubstring("layers deep"));

  Members many;
  for (std::size_t member = 0; member <= limits::kArchiveMembers; ++member) many[std::to_string(member)];
  CHECK_THROWS_WITH(unpacked(packed(many, archive_write_set_format_ustar)), ContainsSubstring("more than 20000 files"));
}

TEST_CASE("a spool moves to disk, and stops at its allowance") {
  Allowance allowance{.heap_bytes = 100, .other_bytes = 10, .memory_bytes = 4, .refusal = "too much"};
  Spool text("text", allowance);
  text.append("abc");
  text.append("defg");
  CHECK(allowance.memory_bytes == 4);
  CHECK_THROWS_WITH(text.append("hijk"), "text: too much");
  CHECK(text.finish().view == "abcdefg");
  CHECK_NOTHROW(Spool("heap", allowance).append("JAVA PROFILE 1.0.2"));
}

TEST_CASE("a pipe is read to its end") {
  std::array<int, 2> ends{};
  REQUIRE(::pipe(ends.data()) == 0);
  const std::string bytes = compressed("piped");
  REQUIRE(::write(ends[1], bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size()));
  ::close(ends[1]);
  CHECK(holds(open_input("/dev/fd/" + std::to_string(ends[0])).at(0), "piped"));
  ::close(ends[0]);
}

TEST_CASE("text is converted by its byte-order mark") {
  using namespace std::string_literals;
  const auto text_of = [](const std::string& bytes) { return std::string(as_text(unpacked(bytes).at(0)).view); };
  CHECK(text_of("\xef\xbb\xbf"s + "aé") == "aé");
  CHECK(text_of("\xff\xfe"s + "a\0\xe9\0"s) == "aé");
  CHECK(text_of("\xfe\xff\0"s + "a\0\xe9\0"s) == "aé");
  CHECK(text_of("\xff\xfe\x3d\xd8\0\xde\x3d\xd8\0"s) == "😀");
  CHECK(text_of("\0\0\xfe\xff\0\x01\xf6\0"s) == "😀");
  CHECK_THROWS_WITH(text_of("\xff\xfe\0\xdc"s), "in: byte 2: is not valid UTF-16");
}

TEST_CASE("an unusable file gets a line with its name and the cause") {
  CHECK_THROWS_WITH(open_evidence({"no/such.txt"}), "no/such.txt: cannot be opened: No such file or directory");
  CHECK_THROWS_WITH(open_input(testing::testdata("mat")), ContainsSubstring("mat: is a directory"));
  CHECK_THROWS_WITH(open_evidence({"/dev/null"}), ContainsSubstring("/dev/null: is empty"));
  CHECK_THROWS_WITH(read_evidence(unpacked("top - 10:01:02 up 3 days\n")), ContainsSubstring("jstack -l PID"));
  CHECK_THROWS_WITH(read_evidence(unpacked(packed({{"notes.txt", "hello"}}, archive_write_set_format_zip))),
                    ContainsSubstring("in/notes.txt: no thread dump"));
}

TEST_CASE("a bundle's unrelated and damaged members become notes") {
  std::string corrupt = compressed(noise(500));
  corrupt[200] ^= 1;
  const Evidence evidence = read_evidence(unpacked(packed(
      {{"app.log.gz", corrupt}, {"jstack.txt", one_thread}, {"top.txt", "load 3"}}, archive_write_set_format_zip)));
  REQUIRE(evidence.dumps.size() == 1);
  CHECK(evidence.dumps[0].file == "in/jstack.txt");
  REQUIRE(evidence.notes.size() == 2);
  CHECK_THAT(evidence.notes[0], ContainsSubstring("in/app.log.gz") && ContainsSubstring("corrupt"));
  CHECK_THAT(evidence.notes[1], ContainsSubstring("in/top.txt"));
}

TEST_CASE("a cut stream is marked in what is read from it") {
  const auto cut_short = [](const std::string& text) {
    const std::string bytes = compressed(text);
    return unpacked(bytes.substr(0, bytes.size() - 4));
  };
  CHECK(read_evidence(cut_short(one_thread)).dumps.at(0).is_cut);
  CHECK(read_evidence(cut_short("pool,notEmpty,maxTotal,\n0x100,0x110,8,\n")).latest_heap()->source().losses.size() ==
        1);
}

}  // namespace dumpsleuth
