#include "parsers/threads/dialects/heap_section.h"

#include <algorithm>

#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

// The JVM prints the same section when it exits, so it counts only right below a dump.
constexpr std::uint32_t kLinesAboveSection = 3;
constexpr std::uint32_t kLinesInSection = 32;

// "65536K"
std::optional<std::uint64_t> size_at(std::string_view text) {
  constexpr std::string_view kUnits = "BKMG";
  const auto count = take_integer<std::uint64_t>(text);
  const std::size_t unit = count && !text.empty() ? kUnits.find(text.front()) : kNowhere;
  return unit == kNowhere ? std::nullopt : std::optional(*count << (10 * unit));
}

// "used 2M", or as Shenandoah has it, "2M used".
std::optional<std::uint64_t> size_named(std::string_view line, std::string_view label) {
  for (; !line.empty(); line = trim(after(line, ","))) {
    const std::string_view part = before(line, ",");
    if (part.ends_with(label) && part.size() == first_word(part).size() + 1 + label.size()) return size_at(part);
    if (const auto size = size_at(trim(after(part, label)))) return size;
  }
  return std::nullopt;
}

// "[0x10, 0x18, 0x20)": the start, perhaps the end of what is committed, and the end of what is reserved.
std::optional<std::uint64_t> reserved_range(std::string_view line) {
  const auto start = hex_at(after(line, "["));
  const auto end = hex_at(line.substr(line.rfind(' ') + 1));
  return start && end > start ? std::optional(*end - *start) : std::nullopt;
}

MemoryArea::Kind kind_of_area(std::string_view name) {
  const std::string letters = lower_letters(name);
  if (contains(letters, "metaspace") || contains(letters, "perm")) return MemoryArea::Kind::Classes;
  if (contains(letters, "young") || contains(letters, "new")) return MemoryArea::Kind::Young;
  return contains(letters, "heap") ? MemoryArea::Kind::Heap : MemoryArea::Kind::Old;
}

std::optional<MemoryArea> parse_area(std::string_view line) {
  const auto used = size_named(line, "used");
  if (!used || line.starts_with("class space")) return std::nullopt;
  MemoryArea area{.used = *used};
  area.name = is_digit(line.front()) ? "Shenandoah Heap" : trim(before(before(line, " total "), " used "));
  area.kind = kind_of_area(area.name);
  for (const std::string_view label : {"committed", "total", "capacity"}) {
    if (area.total == 0) area.total = size_named(line, label).value_or(0);
  }
  for (const std::string_view label : {"max capacity", "max"}) {
    if (!area.max) area.max = size_named(line, label);
  }
  if (!area.max) area.max = reserved_range(line);
  return area.total > 0 ? std::optional(area) : std::nullopt;
}

}  // namespace

bool read_heap_section_line(std::string_view line, OpenDump& dump) {
  std::optional<DumpedMemory>& memory = dump.dump().memory;
  if (!memory) {
    if (line != "Heap" || dump.distance() > kLinesAboveSection) return false;
    dump.mark_ended();
    memory = DumpedMemory{.line = dump.lines().number()};
    return true;
  }
  if (dump.lines().number() > memory->line + kLinesInSection) return false;
  const std::optional<MemoryArea> area = parse_area(line);
  if (!area || std::ranges::count(memory->areas, area->kind, &MemoryArea::kind) > 0) return false;
  memory->areas.push_back(*area);
  return true;
}

}  // namespace dumpsleuth::threads
