#include "analyzers/scene/stack_reader.h"

#include <algorithm>

#include "analyzers/java/names.h"
#include "analyzers/scene/activity.h"
#include "analyzers/scene/lock_holders.h"
#include "analyzers/scene/shape.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

// What the catalogue says of a whole stack.
struct Survey {
  Meanings anywhere;
  Meanings above_application;
  std::size_t application = 0;  // The innermost frame that may be the application's, or else the stack's size.
  std::size_t task_start = 0;   // The frame below the innermost task, or else the stack's size.
  std::size_t loop = 0;         // The innermost frame of a known loop, or else the stack's size.
  const Library* server = nullptr;
};

Survey survey_of(const Catalogue& catalogue, Stack stack, std::size_t caller) {
  Survey survey{.application = stack.size(), .task_start = stack.size(), .loop = stack.size()};
  for (std::size_t index = 0; index < stack.size(); ++index) {
    const Frame& frame = stack[index];
    const Meanings meanings = catalogue.meanings_of(frame);
    survey.anywhere.add(meanings);
    if (index < survey.application) {
      survey.above_application.add(meanings);
      if (catalogue.may_be_application(frame)) survey.application = index;
    }
    if (meanings.has(Meaning::RunsTask) && index >= caller) survey.task_start = std::min(survey.task_start, index);
    if (meanings.has(Meaning::RunsEventLoop) || meanings.has(Meaning::RunsUserInterface)) {
      survey.loop = std::min(survey.loop, index);
    }
    if (meanings.has(Meaning::ServesRequest)) survey.server = catalogue.library_of(frame.class_name);
  }
  return survey;
}

Shape shape_of(const Catalogue& catalogue, const Survey& survey, Stack stack, std::size_t caller, bool is_daemon) {
  Shape shape{.has_application = survey.application < survey.task_start, .is_daemon = is_daemon};
  for (std::size_t index = caller; index < survey.task_start; ++index) {
    const Frame& frame = stack[index];
    if (may_be_hidden(frame)) continue;
    shape.body.push_back(frame);
    shape.may_be_application.push_back(catalogue.may_be_application(frame));
    // Callable.call and its like start a task, whereas a client's `call` asks for something.
    const bool starts_task =
        has_word(frame.method, {"call", "execute", "exec", "get", "accept"}) &&
        std::all_of(stack.begin() + index + 1, stack.begin() + survey.task_start,
                    [&](const Frame& below) { return may_be_hidden(below) || same_method(below, frame); });
    if (!is_plumbing(frame) && !starts_task) shape.own_frames = shape.body.size();
  }
  shape.is_callback =
      shape.has_application && party_of(stack[survey.application].class_name) != party_of(shape.body.back().class_name);
  return shape;
}

// A library's thread has called back from the midst of its input, and the callback waits in that same package.
bool waits_under_own_input(const Shape& shape) {
  if (shape.body.empty()) return false;
  const auto is_of_library = [&](const Frame& frame) {
    return party_of(frame.class_name) == party_of(shape.body.back().class_name);
  };
  const auto is_beside_wait = [&](const Frame& frame) {
    return package_of(frame.class_name) == package_of(shape.body.front().class_name);
  };
  const Stack below(std::find_if_not(shape.body.rbegin(), shape.body.rend(), is_of_library).base(), shape.body.end());
  return below.size() < shape.body.size() && std::ranges::any_of(below, is_beside_wait) &&
         std::ranges::any_of(below, handles_input);
}

Loop loop_of(const Survey& survey, const Shape& shape, const StackReading& reading) {
  if (survey.anywhere.has(Meaning::RunsUserInterface)) return Loop::UserInterface;
  constexpr std::size_t kFootFrames = 4;
  const Stack foot = Stack(shape.body).last(std::min(shape.body.size(), kFootFrames));
  const bool is_own_thread = !foot.empty() && foot.back().method != "main";
  const bool is_loop =
      survey.anywhere.has(Meaning::RunsEventLoop) || (is_own_thread && std::ranges::any_of(foot, is_event_loop)) ||
      (reading.awaits_result() && is_own_thread && survey.server == nullptr && waits_under_own_input(shape));
  return is_loop ? Loop::Events : Loop::None;
}

const PoolLibrary* pool_awaited(const Catalogue& catalogue, Stack stack, const StackReading& reading) {
  const bool sleeps = reading.activity == Activity::Sleeping;
  if (!reading.is_suspended() && !sleeps) return nullptr;
  const Stack callers = stack.subspan(reading.caller);
  bool creates = false;
  for (const PoolLibrary* library : catalogue.pools()) {
    // A name alone is the weakest sign: a creator may wait in its driver's getConnection.
    const auto waits = sleeps ? library->is_polling : library->is_waiting;
    if (!(library->is_known_by_name_only && creates) && waits != nullptr && waits(callers)) return library;
    creates = creates || find_call(stack, library->creating);
  }
  return nullptr;
}

bool creates_for_pool(const Catalogue& catalogue, Stack stack) {
  return std::ranges::any_of(
      catalogue.pools(), [&](const PoolLibrary* library) { return find_call(stack, library->creating).has_value(); });
}

bool is_called_by_server(const Shape& shape) {
  return shape.is_callback && shape.body.back().method != "main" &&
         std::ranges::any_of(shape.body, [&](const Frame& frame) {
           return party_of(frame.class_name) == party_of(shape.body.back().class_name) && serves_requests(frame);
         });
}

Reason reason_of(const Catalogue& catalogue, const Survey& survey, const Shape& shape, Stack stack,
                 const StackReading& reading) {
  if (reading.activity == Activity::None) return Reason::NoJavaCode;
  if (reading.activity == Activity::Carrying) return Reason::UnlistedVirtualThread;
  const bool rests = reading.activity != Activity::EnteringMonitor;
  if (rests && (survey.above_application.has(Meaning::AwaitsWork) || survey.anywhere.has(Meaning::TakesFromQueue)))
    return Reason::KnownLoop;
  if (rests && !reading.is_at_work() && survey.above_application.has(Meaning::AwaitsMessages) &&
      reading.borrows_from == nullptr) {
    return Reason::ReadsMessages;
  }
  if (survey.anywhere.has(Meaning::ServesRequest)) return Reason::InRequest;
  if (survey.application < survey.loop && survey.loop < stack.size()) return Reason::InCallback;
  if (reading.loop != Loop::None && shape.is_callback && !is_event_loop(stack[survey.application]))
    return Reason::InCallback;
  if (reading.is_exiting || reading.awaits_user_interface || reading.borrows_from != nullptr ||
      creates_for_pool(catalogue, stack))
    return Reason::InTask;
  const Reason reason = reason_by_shape(shape, stack, reading);
  if (reading.activity == Activity::Running && reading.loop == Loop::None && is_called_by_server(shape))
    return Reason::InRequest;
  return reason == Reason::InTask && reading.loop != Loop::None ? Reason::InCallback : reason;
}

StackReading read_stack(const Catalogue& catalogue, Stack stack, ThreadState state, bool is_daemon) {
  StackReading reading;
  reading.caller =
      std::ranges::find_if(stack, [](const Frame& frame) { return !is_jdk_class(frame.class_name); }) - stack.begin();
  const Survey survey = survey_of(catalogue, stack, reading.caller);
  const Shape shape = shape_of(catalogue, survey, stack, reading.caller, is_daemon);
  read_activity(stack, state, survey.above_application, reading);
  reading.loop = loop_of(survey, shape, reading);
  reading.is_periodic = survey.anywhere.has(Meaning::RunsPeriodicTask);
  reading.runs_task = survey.anywhere.has(Meaning::RunsTask) || survey.anywhere.has(Meaning::ServesRequest);
  reading.is_main = !stack.empty() && stack.back().method == "main";
  reading.in_transaction = survey.anywhere.has(Meaning::RunsTransaction);
  reading.in_database = reading.is_outside() && survey.above_application.has(Meaning::RunsStatement);
  const Library* innermost =
      reading.caller < stack.size() ? catalogue.library_of(stack[reading.caller].class_name) : nullptr;
  reading.in_driver = innermost != nullptr && innermost->is_database_driver;
  reading.is_exiting = survey.anywhere.has(Meaning::Exits);
  reading.awaits_user_interface = survey.above_application.has(Meaning::AwaitsUserInterface);
  reading.server = survey.server;
  reading.borrows_from = pool_awaited(catalogue, stack, reading);
  reading.reason = reason_of(catalogue, survey, shape, stack, reading);
  if (reading.reason == Reason::KnownLoop) reading.runs_task = false;
  // A watcher that sleeps between its rounds does not poll for anything.
  if (reading.is_idle()) reading.polls = reading.retries = false;
  return reading;
}

}  // namespace

StackReading StackReader::read(Stack stack, ThreadState state, std::string_view name, bool is_daemon,
                               const LockWait* wait) {
  StackReading reading = known_.at(static_cast<std::size_t>(state) * 2 + (is_daemon ? 1 : 0)).get(stack, [&](Stack) {
    return read_stack(catalogue_, stack, state, is_daemon);
  });
  const auto wait_in_task = [&](Activity activity) {
    reading.activity = activity;
    reading.timed = false;
    if (!reading.is_in_task()) reading.reason = Reason::InTask;
  };
  if (wait != nullptr && wait->kind == WaitKind::ClassInit) wait_in_task(Activity::AwaitingClass);
  if (wait != nullptr && wait->kind == WaitKind::MonitorEntry) wait_in_task(Activity::EnteringMonitor);
  // A Condition takes its lock back before it returns, and the thread then parks on the lock.
  const bool parks_on_lock = wait != nullptr && wait->kind == WaitKind::Park &&
                             activity_of_blocker(wait->lock.class_name) == Activity::Locking;
  if (parks_on_lock && reading.activity != Activity::Locking && reading.reason != Reason::KnownLoop) {
    wait_in_task(Activity::Locking);
  }
  if (reading.reason == Reason::UnclearShape && reading.awaits_result() && names_a_keeper(name)) {
    reading.reason = Reason::KeepsAlive;
  }
  return reading;
}

std::vector<StackReading> StackReader::read(const ThreadDump& dump) {
  const auto read_one = [&](const DumpedThread& thread) {
    return read(thread.stack, thread.state, thread.name, thread.daemon, thread.wait ? &*thread.wait : nullptr);
  };
  const auto is_mounted = [&](std::int64_t id) { return std::ranges::count(dump.mounted, id, &DumpedThread::id) > 0; };
  std::vector<StackReading> readings;
  readings.reserve(dump.threads.size() + dump.mounted.size());
  std::optional<LockHolders> holders;
  for (const auto* list : {&dump.threads, &dump.mounted}) {
    for (const DumpedThread& thread : *list) {
      StackReading& reading = readings.emplace_back(read_one(thread));
      if (thread.carried_id && is_mounted(*thread.carried_id)) reading.reason = Reason::Carrier;
      if (!reading.awaits_owner() || !thread.wait) continue;
      if (!holders) holders.emplace(dump);
      const DumpedThread* holder = holders->find(*thread.wait);
      if (holder != nullptr && takes_turns(thread.stack, reading, holder->stack, read_one(*holder))) {
        reading.reason = Reason::TakesTurns;
      }
    }
  }
  return readings;
}

bool takes_turns(Stack waiter, const StackReading& waiting, Stack holder, const StackReading& holding) {
  if (waiter.empty() || !holding.is_idle() || waiting.reason == Reason::InRequest) return false;
  const Frame& place = waiter[waiting.caller < waiter.size() ? waiting.caller : 0];
  return has_call(holder, {{place.class_name, place.method}});
}

}  // namespace dumpsleuth
