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
  SerialMap thread_by_trace;
  std::string records;
  for_each_root([&](const Record& root) {
    if (root.tag != Tag::ThreadObject) return;
    Cursor in = root.read_body();
    const std::uint64_t key = read_thread_key(in);
    const std::uint32_t trace = in.u4();
    const std::size_t other = thread_by_trace.find(trace);
    const Stack stack = other != 0 ? threads_[other - 1].stack : read_stack(trace, outline, classes, names, records);
    threads_.push_back({.object = root.id, .stack = stack});
    thread_by_trace.add(trace, threads_.size());
    if (thread_by_key_.find(key) == 0) thread_by_key_.add(key, threads_.size());
  });
  // A thread's locals mostly follow each other, so its list is allocated once.
  std::vector<Local> run;
  HeapThread* thread = nullptr;
  const auto end_run = [&] {
    if (!run.empty()) thread->locals.insert(thread->locals.end(), run.begin(), run.end());
    run.clear();
  };
  for_each_root([&](const Record& root) {
    const std::size_t number = thread_of(root);
    if (number == 0) return;
    if (thread != &threads_[number - 1]) end_run();
    thread = &threads_[number - 1];
    Local& local = run.emplace_back();
    local.object = root.id;
    local.frame = frame_of(root, *thread);
  });
  end_run();
}

std::size_t RootTable::thread_of(const Record& root) const {
  if (root.tag != Tag::JavaFrame && root.tag != Tag::JniLocal) return 0;
  Cursor in = root.read_body();
  return thread_by_key_.find(read_thread_key(in));
}

int RootTable::frame_of(const Record& local, const HeapThread& thread) {
  const std::uint32_t depth = local.read_body().skip(4).u4();
  return depth < thread.stack.size() ? static_cast<int>(depth) : -1;
}

std::vector<GcRoot> RootTable::roots() const {
  std::vector<GcRoot> found;
  for_each_root([&](const Record& record) {
    GcRoot& root = found.emplace_back(GcRoot{.object = record.id, .kind = root_kind(record.tag)});
    const std::size_t number = thread_of(record);
    if (number == 0) return;
    const HeapThread& thread = threads_[number - 1];
    root.thread = thread.object;
    if (const int frame = frame_of(record, thread); frame >= 0) root.frame = &thread.stack[frame];
  });
  return found;
}

Stack RootTable::read_stack(std::uint32_t serial, const Outline& outline, const ClassTable& classes, Names& names,
                            std::string& records) {
  const std::size_t frame_bytes = 3 * outline.dump.id_size + 8;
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
  return entry->second;
}

}  // namespace dumpsleuth::hprof
