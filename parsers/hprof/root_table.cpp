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

// Serial numbers may start at 0, which is no key.
std::uint64_t read_thread_key(Cursor& in) { return std::uint64_t{in.u4()} + 1; }

}  // namespace

template <typename Visit>
void RootTable::for_each_root(Visit visit) const {
  for (const Chunk& chunk : chunks_) {
    for (const Extent& stretch : chunk.classes_and_roots) {
      walk(dump_, stretch, [&](const Record& record) {
        if (record.tag != Tag::Class && record.id != 0) visit(record);
        return true;
      });
    }
  }
}

RootTable::RootTable(std::span<const Chunk> chunks, const Outline& outline, const ClassTable& classes, Names& names)
    : dump_(outline.dump), chunks_(chunks) {
  StackReading reading;
  for_each_root([&](const Record& root) {
    if (root.tag != Tag::ThreadObject) return;
    Cursor in = root.read_body();
    thread_by_key_.add(read_thread_key(in), threads_.size());
    threads_.push_back({.object = root.id, .stack = read_stack(in.u4(), outline, classes, names, reading)});
  });
  // A thread's locals mostly follow each other, so its list is allocated once.
  std::vector<Local> run;
  std::size_t thread = 0;
  const auto end_run = [&] {
    if (!run.empty()) threads_[thread].locals.insert(threads_[thread].locals.end(), run.begin(), run.end());
    run.clear();
  };
  for_each_root([&](const Record& root) {
    const auto local = as_local(root);
    if (!local) return;
    if (local->first != thread) end_run();
    thread = local->first;
    run.push_back(local->second);
  });
  end_run();
}

std::optional<std::pair<std::size_t, Local>> RootTable::as_local(const Record& root) const {
  if (root.tag != Tag::JavaFrame && root.tag != Tag::JniLocal) return std::nullopt;
  Cursor in = root.read_body();
  const std::size_t* thread = thread_by_key_.find(read_thread_key(in));
  if (thread == nullptr) return std::nullopt;
  const std::uint32_t depth = in.u4();
  return {{*thread, {root.id, depth < threads_[*thread].stack.size() ? static_cast<int>(depth) : -1}}};
}

std::vector<GcRoot> RootTable::roots() const {
  std::vector<GcRoot> found;
  for_each_root([&](const Record& record) {
    GcRoot& root = found.emplace_back(GcRoot{.object = record.id, .kind = root_kind(record.tag)});
    const auto local = as_local(record);
    if (!local) return;
    const HeapThread& thread = threads_[local->first];
    root.thread = thread.object;
    if (local->second.frame >= 0) root.frame = &thread.stack[local->second.frame];
  });
  return found;
}

Stack RootTable::read_stack(std::uint32_t serial, const Outline& outline, const ClassTable& classes, Names& names,
                            StackReading& reading) {
  if (const Stack* known = reading.by_serial.find(serial)) return *known;
  const std::size_t frame_bytes = 3 * outline.dump.id_size + 8;
  std::string& records = reading.records;
  records.clear();
  Cursor trace = outline.trace(serial);
  for (std::uint32_t depth = trace.skip(4).u4(); depth > 0; --depth) {
    const std::string_view frame = outline.frame(trace.id()).bytes(frame_bytes);
    if (frame.empty()) {
      records.clear();  // A stack with a gap would mislead.
      break;
    }
    records += frame;
  }
  const auto [entry, is_new] = stacks_.try_emplace(records);
  if (is_new) {
    for (Cursor in = outline.dump.read(entry->first); in.left() > 0;) {
      entry->second.push_back(read_frame(in, classes, names));
    }
  }
  reading.by_serial.add(serial, entry->second);
  return entry->second;
}

}  // namespace dumpsleuth::hprof
