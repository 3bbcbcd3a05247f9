#include "parsers/hprof/root_table.h"

namespace dumpsleuth::hprof {
namespace {

GcRoot::Kind root_kind(Tag tag) {
  switch (tag) {
    case Tag::ThreadObject:
      return GcRoot::Kind::Thread;
    case Tag::JavaFrame:
      return GcRoot::Kind::Local;
    case Tag::JniLocal:
      return GcRoot::Kind::JniLocal;
    case Tag::JniGlobal:
      return GcRoot::Kind::JniGlobal;
    case Tag::StickyClass:
      return GcRoot::Kind::SystemClass;
    case Tag::MonitorUsed:
      return GcRoot::Kind::Monitor;
    default:
      return GcRoot::Kind::Other;
  }
}

Frame read_frame(Cursor& in, const ClassTable& classes, Names& names) {
  constexpr std::int32_t kNativeLine = -3;
  Frame frame;
  frame.method = names[in.id()];
  frame.file = names[in.skip(in.id_size()).id()];  // After the signature.
  if (frame.file == "Unknown Source") frame.file = {};
  if (const ClassLayout* type = classes.with_serial(in.u4())) frame.class_name = type->name;
  const auto line = static_cast<std::int32_t>(in.u4());
  frame.line = line == kNativeLine ? Frame::kNative : std::max(line, Frame::kUnknownLine);
  return frame;
}

}  // namespace

RootTable::RootTable(std::span<const Record> records, const Outline& outline, const ClassTable& classes, Names& names) {
  // Serial numbers may start at 0, which is no key.
  const auto read_thread_key = [](Cursor& in) { return std::uint64_t{in.u4()} + 1; };
  IdMap<std::size_t> thread_by_key;
  for (const Record& record : records) {
    if (record.tag != Tag::ThreadObject || record.id == 0) continue;
    Cursor in = record.read_body();
    thread_by_key.add(read_thread_key(in), threads_.size());
    threads_.push_back({.object = record.id, .stack = read_stack(in.u4(), outline, classes, names)});
  }

  roots_.reserve(records.size());
  for (const Record& record : records) {
    if (record.id == 0) continue;
    GcRoot& root = roots_.emplace_back(GcRoot{.object = record.id, .kind = root_kind(record.tag)});
    if (root.kind != GcRoot::Kind::Local && root.kind != GcRoot::Kind::JniLocal) continue;
    Cursor in = record.read_body();
    const std::size_t* index = thread_by_key.find(read_thread_key(in));
    if (index == nullptr) continue;
    HeapThread& thread = threads_[*index];
    root.thread = thread.object;
    const std::uint32_t depth = in.u4();
    if (depth < thread.stack.size()) root.frame = &thread.stack[depth];
    thread.locals.push_back({root.object, root.frame != nullptr ? static_cast<int>(depth) : -1});
  }
}

Stack RootTable::read_stack(std::uint32_t serial, const Outline& outline, const ClassTable& classes, Names& names) {
  if (const Stack* known = stack_by_serial_.find(serial)) return *known;
  const std::size_t frame_bytes = 3 * outline.dump.id_size + 8;
  std::string records;
  Cursor trace = outline.trace(serial);
  for (std::uint32_t depth = trace.skip(4).u4(); depth > 0; --depth) {
    const std::string_view frame = outline.frame(trace.id()).bytes(frame_bytes);
    if (frame.empty()) {
      records.clear();  // A stack with a gap would mislead.
      break;
    }
    records += frame;
  }
  const auto [entry, is_new] = stacks_.try_emplace(std::move(records));
  if (is_new) {
    for (Cursor in = outline.dump.read(entry->first); in.left() > 0;) {
      entry->second.push_back(read_frame(in, classes, names));
    }
  }
  stack_by_serial_.add(serial, entry->second);
  return entry->second;
}

}  // namespace dumpsleuth::hprof
