#include "analyzers/scene/shape.h"

#include <algorithm>
#include <set>

#include "analyzers/java/names.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

using std::ranges::all_of;
using std::ranges::any_of;

bool is_terminal(const Frame& frame) {
  return has_word(simple_name(frame.class_name), {"console", "terminal", "repl"}) ||
         has_word(package_of(frame.class_name), {"terminal", "keymap", "readline"});
}

bool is_console(const Frame& frame) {
  return is_terminal(frame) || has_word(simple_name(frame.class_name), {"shell"}) ||
         frame.class_name.ends_with("CommandLineReader") || has_word(frame.method, {"prompt", "stdin"}) ||
         frame.class_name.ends_with("System$In");
}

class ShapeJudge {
 public:
  ShapeJudge(const Shape& shape, Stack stack, const StackReading& reading)
      : shape_(shape),
        reading_(reading),
        jdk_(stack.first(reading.caller)),
        body_(shape.body),
        own_(body_.first(shape.own_frames)) {
    std::set<std::string_view> classes;
    for (const Frame& frame : own_) classes.insert(outer_class(frame.class_name));
    classes_ = classes.size();
    for (std::size_t index = 0; index + 1 < body_.size(); ++index) {
      if (party_of(body_[index].class_name) != party_of(body_[index + 1].class_name)) entries_.push_back(body_[index]);
    }
  }

  Reason reason() const {
    if (reading_.awaits_result() || reading_.activity == Activity::Process) return of_result();
    switch (reading_.activity) {
      case Activity::Accepting:
        return of_accept();
      case Activity::Native:
        return of_native();
      case Activity::Sleeping:
        return shape_.has_application || reading_.runs_task ? Reason::InTask : Reason::OwnLoop;
      case Activity::Network:
      case Activity::Pipe:
        return of_read();
      case Activity::AcquiringPermit:
        return of_permit();
      case Activity::Selecting:
      case Activity::Taking:
      case Activity::AwaitingSignal:
        return of_signal();
      default:
        return Reason::InTask;
    }
  }

 private:
  // The call by which one party's code has entered another's is meant to wait for messages.
  bool enters_to_listen() const {
    bool has_called_on = false;  // From that code, for something other than reading.
    for (std::size_t index = 0, run = 1; index + 1 < body_.size(); ++index, ++run) {
      if (party_of(body_[index].class_name) == party_of(body_[index + 1].class_name)) continue;
      // A long poll goes through an HTTP client, but so does the application's own `listen`, which a library calls.
      const bool is_callback = shape_.may_be_application[index] && (!shape_.may_be_application[index + 1] || run == 1);
      if (listens(body_[index]) && !(has_called_on && is_callback)) return true;
      has_called_on = has_called_on || !reads(body_[index]);
      run = 0;
    }
    return false;
  }
  bool is_library_thread() const { return !shape_.has_application; }

  // A client accepts too, when its protocol has the other side call back.
  Reason of_accept() const {
    const auto is_of_server = [](const Frame& frame) {
      return listens(frame) || awaits_work(frame) || is_lifecycle(frame) || has_word(frame.class_name, {"server"});
    };
    const bool is_client =
        shape_.has_application && !own_.empty() && calls_a_library() && std::ranges::none_of(own_, is_of_server);
    return is_client ? Reason::InTask : Reason::OwnLoop;
  }

  Reason of_native() const {
    const Frame& top = jdk_.empty() ? body_.front() : jdk_.front();
    const bool rests =
        awaits_work(top) || has_word(top.method, {"wait", "poll", "accept", "listen", "select", "completion", "getioev",
                                                  "receive", "epoll", "kevent"});
    return rests && !any_of(own_, asks) ? Reason::OwnLoop : Reason::InTask;
  }

  Reason of_read() const {
    const auto opens_or_asks = [](const Frame& frame) {
      return (has_word(frame.method, {"connect", "handshake", "lookup", "close", "parse", "call", "reply"}) &&
              !frame.class_name.starts_with("java.util.")) ||
             frame.class_name.ends_with("HttpInputStream");
    };
    if (reading_.writes || any_of(jdk_, opens_or_asks)) return Reason::InTask;
    if (enters_to_listen() || reads_console()) return Reason::ReadsMessages;
    const bool is_made_to_read =
        !body_.empty() && is_reader(body_.back()) && !reading_.runs_task && all_of(own_, reads);
    if (any_of(own_, asks) && !is_made_to_read) return Reason::InTask;
    if (is_library_thread() || all_of(own_, reads)) return Reason::ReadsMessages;
    const bool is_in_reader = classes_ <= 2 && is_reader(own_.back());
    return is_in_reader ? Reason::ReadsMessages : Reason::InTask;
  }

  // A line editor has a thread of its own read the keys, and waits for that in a stream.
  bool awaits_keys() const {
    const auto read = std::ranges::find_if_not(own_, waits);
    return read != own_.end() && read->method == "read" && any_of(body_, is_terminal);
  }

  bool reads_console() const {
    if (reading_.activity != Activity::Pipe || has_class_with(jdk_, "Process")) return false;
    return any_of(jdk_, is_console) || any_of(body_, is_console) || (reading_.is_main && own_.size() <= 1);
  }

  Reason of_permit() const {
    if (reading_.runs_task && shape_.has_application) return Reason::InTask;
    if (own_.empty() || any_of(own_, awaits_work) || enters_to_listen()) return Reason::OwnLoop;
    if (classes_ > 1) return Reason::InTask;
    return reading_.timed || is_library_thread() ? Reason::OwnLoop : Reason::UnclearShape;
  }

  Reason of_signal() const {
    if (shape_.has_application && has_class_with(jdk_, "HttpResponseInputStream")) return Reason::InTask;
    if (own_.empty() || enters_to_listen()) return Reason::OwnLoop;
    if (reading_.is_main && is_for_life()) return Reason::KeepsAlive;
    if (any_of(own_, shuts_down) || takes_delivery(own_.front())) return Reason::InTask;
    if (reading_.is_main && awaits_keys()) return Reason::ReadsMessages;
    if (reading_.activity == Activity::Selecting && entries_.empty() &&
        has_word(own_.front().class_name, {"selector"}) && std::ranges::none_of(own_, asks) && !reading_.is_main) {
      return Reason::OwnLoop;
    }
    // The innermost name that says anything decides: a consumer's loop is at the foot of its requests too.
    const auto telling =
        std::ranges::find_if(own_, [](const Frame& frame) { return asks(frame) || awaits_work(frame); });
    const bool is_near = telling != own_.end() && party_of(telling->class_name) == party_of(own_.front().class_name);
    if (telling != own_.end() && asks(*telling) && shape_.has_application) return Reason::InTask;
    if (is_near && awaits_work(*telling) && (classes_ <= 3 || is_library_thread())) return Reason::OwnLoop;
    if (is_library_thread()) return classes_ <= kDeepestLoop ? Reason::OwnLoop : Reason::UnclearShape;
    if (calls_a_library()) return Reason::InTask;

    const bool takes = reading_.activity != Activity::AwaitingSignal;
    const bool has_own_thread = !reading_.runs_task && !reading_.is_main;
    if (classes_ == 1 && (takes || has_own_thread) && !reading_.polls) return Reason::OwnLoop;
    if (classes_ == 2 && has_own_thread && (takes || shape_.is_daemon)) return Reason::OwnLoop;
    return classes_ >= 3 && !shape_.is_daemon ? Reason::InTask : Reason::UnclearShape;
  }

  // One party's own code has called another's, which waits.
  bool calls_a_library() const {
    const std::string_view party = party_of(own_.front().class_name);
    // A thread may have been made only to run the library's loop, and a task hardly is.
    const bool is_whole_task = reading_.runs_task && !reading_.timed && !is_for_life();
    return party != party_of(body_.back().class_name) && (party != party_of(own_.back().class_name) || is_whole_task);
  }

  bool is_for_life() const {
    if (any_of(own_, stops) || any_of(body_, shuts_down)) return false;
    // How a library waits is its own affair, where the call into it says what for.
    const auto entry = entries_.empty() ? own_.end() : std::ranges::find(own_, entries_.back());
    const bool is_told = entry != own_.end() && awaits_end(*entry);
    return std::all_of(is_told ? entry : own_.begin(), own_.end(), is_lifecycle);
  }

  Reason of_result() const {
    if (reading_.activity == Activity::Process) return is_library_thread() ? Reason::OwnLoop : Reason::InTask;
    // A loop that waits a while for its stop signal is sleeping between rounds.
    const bool has_own_thread = !reading_.runs_task || own_.empty() || any_of(own_, awaits_work);
    if (reading_.activity == Activity::AwaitingLatch && reading_.timed && !reading_.polls && classes_ <= 1 &&
        has_own_thread && std::ranges::none_of(own_, asks) && std::ranges::none_of(own_, stops)) {
      return Reason::OwnLoop;
    }
    if (reading_.runs_task || reading_.loop != Loop::None || !is_for_life()) return Reason::InTask;
    return reading_.is_main || is_library_thread() ? Reason::KeepsAlive : Reason::UnclearShape;
  }

  // In classes. A library's thread that waits deeper than this is hardly at the foot of its loop.
  static constexpr std::size_t kDeepestLoop = 6;

  const Shape& shape_;
  const StackReading& reading_;
  Stack jdk_;
  Stack body_;
  Stack own_;
  std::size_t classes_ = 0;
  std::vector<Frame> entries_;  // The outermost frame of each party's run, but for that at the foot.
};

}  // namespace

Reason reason_by_shape(const Shape& shape, Stack stack, const StackReading& reading) {
  return ShapeJudge(shape, stack, reading).reason();
}

}  // namespace dumpsleuth
