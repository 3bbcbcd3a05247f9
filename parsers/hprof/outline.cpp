#include "parsers/hprof/outline.h"

#include <fmt/core.h>

#include <algorithm>

#include "parsers/error.h"
#include "parsers/hprof/java_text.h"
#include "parsers/limits.h"

namespace dumpsleuth::hprof {
namespace {

enum class TopTag : std::uint8_t {
  Symbol = 0x01,
  LoadClass = 0x02,
  Frame = 0x04,
  Trace = 0x05,
  WholeHeap = 0x0C,
  LastOfProfiler = 0x0E,  // The other tags up to here hold a profiler's data.
  Segment = 0x1C,
  HeapEnd = 0x2C,
};

struct TopRecord {
  TopTag tag;
  std::size_t length;
};

TopRecord read_top_record(Cursor& in) { return {static_cast<TopTag>(in.u1()), in.skip(4).u4()}; }

Cursor body_at(const Dump& dump, std::size_t offset) {
  if (offset == 0) return dump.read({});
  Cursor in = dump.read_at(offset);
  return dump.read(in.bytes(read_top_record(in).length));
}

class OutlineReader {
 public:
  explicit OutlineReader(const InputFile& file)
      : outline_{.dump = {file.name, file.content.view}}, in_(read_header()) {}

  Outline read() && {
    while (read_record()) {
    }
    outline_.symbols = IdMap<std::size_t>(symbols_.size());
    for (const auto& [id, offset] : symbols_) outline_.symbols.add(id, offset);
    return std::move(outline_);
  }

 private:
  Cursor read_header() {
    Dump& dump = outline_.dump;
    Cursor in = dump.read_at(0);
    const std::string_view magic = in.bytes(kMagic.size());
    const std::string_view version = in.bytes(3);
    dump.id_size = in.u4();
    outline_.time_ms = static_cast<std::int64_t>(in.u8());
    if (!in.ok()) throw InputError(dump.name, "the heap dump ends inside its header");
    if (magic != kMagic) throw InputError(dump.name, "is not a heap dump");
    if (version.starts_with(".3")) throw InputError(dump.name, "is an Android heap dump; convert it with hprof-conv");
    if (version.back() != '\0' || (dump.id_size != 4 && dump.id_size != 8)) {
      throw InputError(fmt::format("{}: byte {}", dump.name, kMagic.size()), "the heap dump's header is damaged");
    }
    return dump.read_at(dump.offset_of(in));
  }

  // Returns whether more follow.
  bool read_record() {
    const std::size_t offset = outline_.dump.offset_of(in_);
    const auto [tag, length] = read_top_record(in_);
    if (!in_.ok()) return cut_short();
    if (tag == TopTag::HeapEnd) return false;
    if (tag == TopTag::Segment || tag == TopTag::WholeHeap) return add_segment(length) && tag == TopTag::Segment;
    if (tag < TopTag::Symbol || tag > TopTag::LastOfProfiler) {
      outline_.losses.push_back(fmt::format("The heap dump is damaged at byte {}; the {} bytes from there on are lost.",
                                            offset, outline_.dump.bytes.size() - offset));
      return false;
    }

    Cursor body = outline_.dump.read(in_.bytes(length));
    if (!in_.ok()) return cut_short();
    if (tag == TopTag::Symbol) symbols_.emplace_back(body.id(), offset);
    if (tag == TopTag::Frame) outline_.frames.add(body.id(), offset);
    if (tag == TopTag::Trace) outline_.traces.add(body.u4(), offset);
    if (tag == TopTag::LoadClass) outline_.classes.push_back({body.u4(), body.id(), body.skip(4).id()});
    return true;
  }

  bool add_segment(std::size_t length) {
    if (outline_.segments.size() == limits::kHeapSegments) {
      throw InputError(outline_.dump.name, fmt::format("has more than {} heap segments", limits::kHeapSegments));
    }
    // Older JVMs fill in the length last, so it stays zero when they die while writing.
    const auto next = static_cast<TopTag>(Cursor(in_).u1());
    const bool is_unfinished = length == 0 && next != TopTag::Segment && next != TopTag::HeapEnd;
    const std::size_t begin = outline_.dump.offset_of(in_);
    const bool is_whole = !is_unfinished && length <= in_.left();
    const std::size_t end = begin + in_.bytes(is_whole ? length : in_.left()).size();
    outline_.segments.push_back({begin, end, end});
    return is_whole || cut_short();
  }

  bool cut_short() {
    outline_.is_cut = true;
    outline_.losses.push_back(fmt::format("The heap dump is cut short after {} bytes{}.", outline_.dump.bytes.size(),
                                          outline_.segments.empty() ? ", before its first object" : ""));
    return false;
  }

  Outline outline_;
  Cursor in_;
  std::deque<std::pair<ObjectId, std::size_t>> symbols_;
};

}  // namespace

Cursor Outline::symbol(ObjectId id) const { return body_at(dump, symbols.value_or(id, 0)).skip(dump.id_size); }
Cursor Outline::frame(ObjectId id) const { return body_at(dump, frames.find(id)).skip(dump.id_size); }
Cursor Outline::trace(std::uint32_t serial) const { return body_at(dump, traces.find(serial)).skip(4); }

Outline read_outline(const InputFile& file) { return OutlineReader(file).read(); }

std::string_view Names::operator[](ObjectId symbol) {
  if (const auto* known = known_.find(symbol)) return **known;
  Cursor in = outline_.symbol(symbol);
  if (!in.ok()) return {};
  if (in.left() > limits::kNameBytes) {
    throw InputError(fmt::format("{}: byte {}", outline_.dump.name, outline_.dump.offset_of(in)),
                     fmt::format("a name is longer than {} bytes", limits::kNameBytes));
  }
  known_.add(symbol, &texts_.emplace_back(from_modified_utf8(in.bytes(in.left()))));
  return texts_.back();
}

}  // namespace dumpsleuth::hprof
