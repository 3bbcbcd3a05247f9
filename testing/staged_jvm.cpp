#include "testing/staged_jvm.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <memory>
#include <utility>

namespace dumpsleuth::testing {
namespace {

constexpr double kFirstEpochSecond = 1'800'000'000;

std::vector<std::string> pieces_of(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
    start += pieces.emplace_back(text.substr(start, text.find_first_of(separators, start) - start)).size();
  }
  return pieces;
}

std::string spelt_out(std::string_view name) {
  return name.starts_with("juc.") ? fmt::format("java.util.concurrent{}", name.substr(3)) : std::string(name);
}

// JVM TI's bits.
std::int64_t status_of(ThreadState state) {
  if (state == ThreadState::Blocked) return 0x401;
  if (state == ThreadState::TimedWaiting) return 0xA1;
  return state == ThreadState::Waiting ? 0x91 : 0x5;
}

template <typename T, typename Edit>
T edited(T copy, Edit edit) {
  edit(copy);
  return copy;
}

}  // namespace

class CaptureMaker {
 public:
  ThreadDump dump_of(const StagedJvm::Moment<ThreadDump>& moment) {
    const auto storage = std::make_shared<FactHeap>();
    ThreadDump dump{.file = fmt::format("jstack-{}.txt", moment.second),
                    .dialect = "hotspot",
                    .epoch_seconds = kFirstEpochSecond + moment.second,
                    .lock_ids_are_addresses = true,
                    .shows_monitors = true,
                    .shows_synchronizers = true,
                    .shows_daemons = true,
                    .storage = storage};
    for (const Actor& actor : moment.cast.actors) dump.threads.push_back(entry_of(actor, moment.second, *storage));
    for (const auto& edit : moment.edits) edit(dump);
    return dump;
  }

  std::unique_ptr<FactHeap> heap_of(const StagedJvm::Moment<FactHeap>& moment) {
    auto heap = std::make_unique<FactHeap>();
    heap->edit_source() = {.file = fmt::format("heap-{}.hprof", moment.second),
                           .format = "hprof",
                           .time_ms = static_cast<std::int64_t>((kFirstEpochSecond + moment.second) * 1000),
                           .threads_complete = true};
    for (const Actor& actor : moment.cast.actors) add_thread(actor, *heap);
    for (const std::string& entry : pieces_of(moment.objects, ";")) add_entry(pieces_of(entry, " \n"), *heap);
    for (const auto& [label, id] : ids_) {
      ObjectFacts& facts = heap->object(id);
      facts.references_complete = facts.referrers_complete = true;
      HeapClass& type = heap->class_named(facts.type != nullptr ? facts.type->name : "shop.Thing");
      facts.type = &type;
      type.layout_known = true;
      for (const auto& field : facts.fields) {
        if (std::ranges::count(type.fields, field.first) == 0) type.fields.push_back(field.first);
      }
    }
    for (const auto& edit : moment.edits) edit(*heap);
    return heap;
  }

 private:
  ObjectId id_of(const std::string& label) { return ids_.try_emplace(label, 0x1000 + 16 * ids_.size()).first->second; }

  std::int64_t number_of(const Actor& actor) {
    return thread_numbers_.try_emplace(actor.name_, thread_numbers_.size() + 1).first->second;
  }

  static std::string awaited_by(const Actor& actor) {
    if (!actor.awaited_.empty()) return actor.awaited_;
    return actor.pose_.usual_label.empty() ? actor.name_ + "-awaited" : std::string(actor.pose_.usual_label);
  }

  HeapThread stack_of(const Actor& actor, FactHeap& storage) {
    const bool parks = actor.pose_.wait == WaitKind::Park;
    const std::string text = (parks ? "jdk.internal.misc.Unsafe.park:native juc.locks.LockSupport.park " : "");
    HeapThread thread{.object = id_of(actor.name_)};
    std::vector<Frame> frames;
    for (const std::string& word : pieces_of(text + actor.frames_, " \n")) {
      const std::vector<std::string> parts = pieces_of(word, "(,)");
      for (const std::string& local : std::span(parts).subspan(1)) {
        thread.locals.push_back({id_of(local == "$" ? awaited_by(actor) : local), static_cast<int>(frames.size())});
      }
      const std::vector<std::string> place = pieces_of(parts.front(), ":");
      const std::string_view call = storage.keep(spelt_out(place.front()));
      int line = 1;
      if (place.size() > 1) line = place[1] == "native" ? Frame::kNative : std::stoi(place[1]);
      frames.push_back({call.substr(0, call.rfind('.')), call.substr(call.rfind('.') + 1), "Source.java", line});
    }
    if (!frames.empty()) thread.locals.push_back({thread.object, static_cast<int>(frames.size()) - 1});
    thread.stack = storage.keep(frames);
    return thread;
  }

  DumpedThread entry_of(const Actor& actor, double second, FactHeap& storage) {
    const auto lock = [&](const std::string& label, std::string_view type) {
      return LockRef{id_of(label), storage.keep(spelt_out(type))};
    };
    DumpedThread thread{.name = storage.keep(actor.name_),
                        .id = number_of(actor),
                        .vm_address = id_of(actor.name_),
                        .native_id = number_of(actor),
                        .state = actor.pose_.state,
                        .daemon = actor.is_daemon_,
                        .cpu_ms = actor.cpu_ms_ + actor.share_of_core_ * second * 1000,
                        .age_seconds = actor.age_seconds_ + second,
                        .stack = stack_of(actor, storage).stack};
    if (actor.pose_.wait) thread.wait = {*actor.pose_.wait, lock(awaited_by(actor), actor.pose_.awaited_class)};
    for (const std::string& label : actor.monitors_) thread.held.push_back({lock(label, kMonitorClass), true});
    for (const std::string& label : actor.locks_) thread.held.push_back({lock(label, kLockClass), false});
    for (const auto& edit : actor.edits_) edit(thread);
    return thread;
  }

  void add_thread(const Actor& actor, FactHeap& heap) {
    const HeapThread thread = stack_of(actor, heap);
    heap.thread(thread.object) = thread;
    const bool parks = actor.pose_.wait == WaitKind::Park;
    add_entry({actor.name_, "java.lang.Thread", "name='" + actor.name_, fmt::format("tid={}", number_of(actor)),
               fmt::format("threadStatus={}", status_of(actor.pose_.state)), "threadLocals=null",
               "parkBlocker=" + (parks ? awaited_by(actor) : "null")},
              heap);
    if (actor.pose_.wait) add_entry({awaited_by(actor), std::string(actor.pose_.awaited_class)}, heap);
    for (const std::string& label : actor.locks_) {
      add_entry({label, std::string(kLockClass), "exclusiveOwnerThread=" + actor.name_}, heap);
    }
  }

  Value value_of(const std::string& text, FactHeap& heap) {
    if (text == "?") return {};
    if (text == "null") return Value::reference(0);
    if (text.front() == '\'') return Value::reference(heap.add_text(text.substr(1)));
    const bool is_number = text.front() == '-' || std::isdigit(text.front()) != 0;
    return is_number ? Value::integer(std::stoll(text)) : Value::reference(id_of(text));
  }

  static HeapClass& class_of(std::string_view lineage, FactHeap& heap) {
    const std::size_t end = lineage.find('<');
    HeapClass& type = heap.class_named(spelt_out(lineage.substr(0, end)));
    type.layout_known = true;
    if (end != std::string_view::npos) type.super = &class_of(lineage.substr(end + 1), heap);
    return type;
  }

  void add_entry(const std::vector<std::string>& words, FactHeap& heap) {
    if (words.empty()) return;
    const bool is_static = words.front() == "static";
    for (const std::string& word : std::span(words).subspan(is_static ? 2 : 1)) {
      const std::size_t equals = word.find('=');
      if (is_static) {
        heap.set_static(class_of(words[1], heap), word.substr(0, equals), value_of(word.substr(equals + 1), heap));
      } else if (equals != std::string::npos) {
        heap.set_field(id_of(words[0]), word.substr(0, equals), value_of(word.substr(equals + 1), heap));
      } else if (word.find('.') != std::string::npos) {
        heap.object(id_of(words[0])).type = &class_of(word, heap);
      } else {
        heap.object(id_of(words[0])).elements.push_back(id_of(word));
      }
    }
  }

  std::map<std::string, ObjectId> ids_;
  std::map<std::string, std::int64_t> thread_numbers_;
};

Actor::Actor(std::string name, const Pose& pose, std::string_view callers, std::string_view foot)
    : name_(std::move(name)), pose_(pose), frames_(fmt::format("{} {} {}", pose.frames, callers, foot)) {}

Actor Actor::named(std::string name) const {
  return edited(*this, [&](Actor& actor) { actor.name_ = std::move(name); });
}

Actor Actor::on(std::string awaited) const {
  return edited(*this, [&](Actor& actor) { actor.awaited_ = std::move(awaited); });
}

Actor Actor::holds(std::string monitor) const {
  return edited(*this, [&](Actor& actor) { actor.monitors_.push_back(std::move(monitor)); });
}

Actor Actor::owns(std::string reentrant_lock) const {
  return edited(*this, [&](Actor& actor) { actor.locks_.push_back(std::move(reentrant_lock)); });
}

Actor Actor::timed() const {
  return edited(*this, [](Actor& actor) { actor.pose_.state = ThreadState::TimedWaiting; });
}

Actor Actor::daemon() const {
  return edited(*this, [](Actor& actor) { actor.is_daemon_ = true; });
}

Actor Actor::aged(double seconds) const {
  return edited(*this, [&](Actor& actor) { actor.age_seconds_ = seconds; });
}

Actor Actor::has_used(double cpu_ms) const {
  return edited(*this, [&](Actor& actor) { actor.cpu_ms_ = cpu_ms; });
}

Actor Actor::uses(double share_of_core) const {
  return edited(*this, [&](Actor& actor) { actor.share_of_core_ = share_of_core; });
}

Actor Actor::with(std::function<void(DumpedThread&)> edit) const {
  return edited(*this, [&](Actor& actor) { actor.edits_.push_back(std::move(edit)); });
}

Cast operator+(Cast first, const Cast& second) {
  first.actors.insert(first.actors.end(), second.actors.begin(), second.actors.end());
  return first;
}

Cast many(int count, const Actor& actor) {
  Cast cast;
  for (int number = 1; number <= count; ++number) {
    cast.actors.push_back(actor.named(fmt::format("{}-{}", actor.name(), number)));
  }
  return cast;
}

StagedJvm::StagedJvm(const Cast& cast) : dumps_{{0, cast}} {}

StagedJvm thrice(const Cast& cast) { return StagedJvm(cast).again(20).again(40); }

StagedJvm StagedJvm::then(double second, const Cast& cast) const {
  return edited(*this, [&](StagedJvm& jvm) { jvm.dumps_.push_back({second, cast}); });
}

StagedJvm StagedJvm::again(double second) const { return then(second, dumps_.back().cast); }

StagedJvm StagedJvm::with_dumps(const std::function<void(ThreadDump&)>& edit) const {
  return edited(*this, [&](StagedJvm& jvm) {
    for (Moment<ThreadDump>& dump : jvm.dumps_) dump.edits.push_back(edit);
  });
}

StagedJvm StagedJvm::without_cpu_times() const {
  return with_dumps([](ThreadDump& dump) {
    for (DumpedThread& thread : dump.threads) thread.cpu_ms = thread.age_seconds = std::nullopt;
  });
}

StagedJvm StagedJvm::heap(std::string objects) const {
  return heap_at(dumps_.back().second + 1, dumps_.back().cast, std::move(objects));
}

StagedJvm StagedJvm::heap_at(double second, const Cast& cast, std::string objects) const {
  return edited(*this, [&](StagedJvm& jvm) { jvm.heaps_.push_back({second, cast, std::move(objects)}); });
}

StagedJvm StagedJvm::with_heap(std::function<void(FactHeap&)> edit) const {
  return edited(*this, [&](StagedJvm& jvm) { jvm.heaps_.back().edits.push_back(std::move(edit)); });
}

Evidence StagedJvm::evidence() const {
  CaptureMaker maker;
  Evidence evidence;
  for (const Moment<ThreadDump>& moment : dumps_) evidence.dumps.push_back(maker.dump_of(moment));
  for (const Moment<FactHeap>& moment : heaps_) evidence.heaps.push_back(maker.heap_of(moment));
  return evidence;
}

void damage_heap(FactHeap& heap) { heap.edit_source().losses = {"The file is cut short."}; }

void drop_locals(FactHeap& heap) {
  for (const HeapThread& thread : heap.threads()) heap.thread(thread.object).locals.clear();
}

void forget_referrers(FactHeap& heap) {
  for (const auto& entry : heap.objects()) heap.object(entry.first).referrers_complete = false;
}

void list_some_threads(FactHeap& heap) { heap.edit_source().threads_complete = false; }

void cut_dump(ThreadDump& dump) { dump.is_cut = true; }

void select_threads(ThreadDump& dump) { dump.is_selection = true; }

std::string pool_lending(const std::vector<std::string>& loans, int capacity) {
  std::string objects = fmt::format(
      "pool org.apache.commons.pool2.impl.GenericObjectPool maxTotal={} maxWaitMillis=-1 idleObjects=pool-idle "
      "allObjects=pool-map; pool-idle org.apache.commons.pool2.impl.LinkedBlockingDeque notEmpty=pool-not-empty "
      "count=0;"
      "pool-map juc.ConcurrentHashMap table=pool-table; pool-table juc.ConcurrentHashMap$Node[];"
      "allocated org.apache.commons.pool2.PooledObjectState name='ALLOCATED;",
      capacity);
  for (const std::string& loan : loans) {
    objects += fmt::format(
        "pool-table {0}-node; {0}-node juc.ConcurrentHashMap$Node key={0} val={0}-record next=null; {0} "
        "shop.Connection;"
        "{0}-record org.apache.commons.pool2.impl.DefaultPooledObject object={0} state=allocated;",
        loan);
  }
  return objects;
}

std::string executor_of(const std::vector<std::string>& workers, const std::vector<std::string>& queued_tasks) {
  std::string objects = fmt::format(
      "executor juc.ThreadPoolExecutor workQueue=work-queue workers=workers corePoolSize={0} maximumPoolSize={0};"
      "work-queue juc.ArrayBlockingQueue items=work-items count={1}; work-items java.lang.Object[] {2};"
      "workers java.lang.Object[];",
      workers.size(), queued_tasks.size(), fmt::join(queued_tasks, " "));
  for (const std::string& worker : workers) {
    objects += fmt::format("workers {0}-worker; {0}-worker juc.ThreadPoolExecutor$Worker thread={0};", worker);
  }
  return objects;
}

}  // namespace dumpsleuth::testing
