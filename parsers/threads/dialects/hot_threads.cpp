// The hot threads API of Elasticsearch and OpenSearch. Each node gives a dump.

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/entry_lines.h"

namespace dumpsleuth::threads {
namespace {

// "::: {node name}{node id}..."
bool read_node_banner(std::string_view line, OpenDump& dump) {
  if (!skip(line, "::: {") && !skip(line, "::: [")) return false;
  dump.start(kHotThreads);
  dump.dump().jvm = std::string("node ").append(line.substr(0, line.find_first_of("}]")));
  return true;
}

// "42.6% (212.7ms out of 500ms) cpu usage by thread 'name'"
std::optional<ThreadEntry> read_usage_header(std::string_view line, DumpStorage& /*storage*/) {
  if (!is_digit(line.front()) || !line.ends_with('\'')) return std::nullopt;
  line.remove_suffix(1);
  if (!skip_past(line, " usage by thread '") && !skip_past(line, " allocated by thread '")) return std::nullopt;
  return ThreadEntry{.thread = {.name = line}};
}

bool read_hot_threads_line(std::string_view line, OpenDump& dump) {
  if (skip(line, "Hot threads at ")) {
    dump.dump().time = before(line, ",");
    return true;
  }
  if (line == "unique snapshot" || contains(line, " snapshots sharing following ")) {
    if (dump.stack().size() > 0) dump.end_thread();  // A thread has one stack here: that of its first samples.
    return true;
  }
  return dump.entry() == nullptr && line.ends_with(')') && !contains(before(line, "("), " ");
}

}  // namespace

constinit const Dialect kHotThreads{
    .name = "hot-threads",
    .is_snapshot = false,
    .is_selection = true,
    .read_banner = read_node_banner,
    .read_header = read_usage_header,
    .read_line = read_hot_threads_line,
};

}  // namespace dumpsleuth::threads
