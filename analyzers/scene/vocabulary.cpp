#include "analyzers/scene/vocabulary.h"

#include <algorithm>

#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

bool is_upper(char character) { return character >= 'A' && character <= 'Z'; }
bool is_lower(char character) { return character >= 'a' && character <= 'z'; }

// Takes the first word off the name: "IO" and then "Reactor" of "IOReactor". Empty at the end.
std::string_view take_word(std::string_view& name) {
  while (!name.empty() && !is_upper(name.front()) && !is_lower(name.front())) name.remove_prefix(1);
  std::size_t end = 0;
  while (end < name.size() && is_upper(name[end])) ++end;
  if (end > 1 && end < name.size() && is_lower(name[end])) {
    --end;
  } else {
    while (end < name.size() && is_lower(name[end])) ++end;
  }
  const std::string_view word = name.substr(0, end);
  name.remove_prefix(end);
  return word;
}

bool is_same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return (x | 0x20) == (y | 0x20); });
}

bool is_among(std::string_view word, Words words) {
  return std::ranges::any_of(words, [&](std::string_view known) { return is_same_word(word, known); });
}

// The method without the prefixes that only say that it is a helper of another.
std::string_view verb_of(const Frame& frame) {
  std::string_view rest = frame.method;
  return is_among(take_word(rest), {"do", "try", "internal", "impl"}) && !rest.empty() ? rest : frame.method;
}

std::string_view type_of(const Frame& frame) { return simple_name(frame.class_name); }

bool is_stream(const Frame& frame) {
  return has_word(type_of(frame), {"stream", "source", "buffer", "buffered", "reader", "input", "decoder", "okio"});
}

}  // namespace

bool has_word(std::string_view name, Words words) {
  for (std::string_view word; !(word = take_word(name)).empty();) {
    if (is_among(word, words)) return true;
  }
  return false;
}

bool starts_with_word(std::string_view name, Words words) { return is_among(take_word(name), words); }

bool share_a_word(std::string_view a, std::string_view b) {
  for (std::string_view word; !(word = take_word(a)).empty();) {
    if (!is_among(word, {"thread", "pool", "worker", "exec", "executor"}) && has_word(b, {word})) return true;
  }
  return false;
}

bool is_plumbing(const Frame& frame) {
  return starts_with_word(verb_of(frame), {"run", "lambda", "access", "anonfun", "apply", "resume", "main"}) ||
         frame.method == "invokeSuspend" || frame.method == "dispatch";
}

bool awaits_work(const Frame& frame) {
  if (has_word(frame.method, {"idle", "loop", "consume", "snooze"})) return true;
  return has_word(frame.method, {"get", "take", "next", "await", "wait", "poll", "fetch", "receive"}) &&
         has_word(frame.method, {"task", "tasks", "work", "job", "jobs", "event", "events", "message", "messages",
                                 "change", "changes", "notify", "notification", "queue", "q", "empty"});
}

bool listens(const Frame& frame) {
  // With more to its name, `select` is a query, and the others pass on one request.
  if (is_among(verb_of(frame), {"select", "proxy", "relay"})) return true;
  return starts_with_word(verb_of(frame), {"take", "poll", "receive", "recv", "consume", "dequeue", "drain",
                                           "subscribe", "psubscribe", "listen", "accept", "watch", "tail"}) &&
         !has_word(frame.method, {"response", "reply", "one", "list", "server"});
}

bool asks(const Frame& frame) {
  if (has_word(frame.method, {"response", "reply", "ack", "handshake"})) return true;
  if (is_stream(frame) || awaits_work(frame)) return false;
  return starts_with_word(verb_of(frame), {"execute", "exec",     "query",    "call",   "send",  "request",     "fetch",
                                           "post",    "ask",      "download", "upload", "login", "lookup",      "load",
                                           "commit",  "rollback", "exchange", "ping",   "close", "authenticate"});
}

bool awaits_result(const Frame& frame) {
  return has_word(type_of(frame),
                  {"future", "promise", "deferred", "latch", "result", "reply", "response", "barrier"}) ||
         has_word(frame.method, {"response", "reply", "result", "ack", "answer", "headers", "completion", "complete",
                                 "done", "finish", "finished", "join", "value"});
}

bool hands_over(const Frame& frame) {
  return starts_with_word(verb_of(frame), {"put", "offer", "enqueue", "publish", "push", "submit", "add"}) ||
         has_word(frame.method, {"full", "space", "room", "capacity"});
}

bool waits(const Frame& frame) {
  return starts_with_word(verb_of(frame), {"await", "wait", "block", "blocking", "spin"}) && !awaits_work(frame);
}

bool only_sleeps(const Frame& frame) { return has_word(frame.method, {"sleep", "pause", "nap"}); }

bool tries_again(const Frame& frame) {
  const auto says_so = [](std::string_view name) {
    return has_word(name, {"retry", "retries", "retrying", "retryer", "retryable", "backoff", "reconnect"}) ||
           name.find("ackOff") != std::string_view::npos;
  };
  return says_so(frame.method) || says_so(type_of(frame));
}

bool reads(const Frame& frame) {
  return is_plumbing(frame) || awaits_work(frame) || is_stream(frame) ||
         starts_with_word(verb_of(frame), {"read", "receive", "recv", "fill", "decode", "parse", "next", "process",
                                           "handle", "serve", "pump", "listen", "drain", "has", "work"});
}

bool handles_input(const Frame& frame) {
  return has_word(frame.method,
                  {"select", "selected", "read", "response", "responses", "incoming", "packet", "decode"});
}

bool takes_delivery(const Frame& frame) {
  return (frame.method.ends_with("Arrived") || frame.method.ends_with("Received")) &&
         !has_word(frame.method, {"await", "wait", "until", "get", "is", "has", "take", "poll", "next"});
}

bool stops(const Frame& frame) { return shuts_down(frame) || starts_with_word(verb_of(frame), {"flush"}); }

bool shuts_down(const Frame& frame) {
  const std::string_view verb =
      frame.method.starts_with("lambda$") ? frame.method.substr(frame.method.find('$')) : verb_of(frame);
  return starts_with_word(verb, {"stop", "close", "destroy", "shutdown", "dispose", "terminate"}) &&
         !awaits_work(frame);
}

bool awaits_end(const Frame& frame) {
  return waits(frame) &&
         has_word(frame.method, {"shutdown", "stop", "stopped", "terminated", "close", "closed", "exit"});
}

bool is_lifecycle(const Frame& frame) {
  return is_plumbing(frame) ||
         has_word(frame.method, {"shutdown", "termination", "death", "exit", "forever", "alive"}) ||
         starts_with_word(verb_of(frame), {"start", "launch", "await", "join", "block", "blocking", "wait", "sync",
                                           "get", "serve", "boot", "park", "result", "ready", "application"});
}

bool is_reader(const Frame& frame) {
  return has_word(type_of(frame), {"reader", "receiver", "receive", "listener", "pump", "pumper", "gobbler", "watcher",
                                   "monitor", "subscriber", "subscription", "loop", "source", "poller"});
}

bool serves_requests(const Frame& frame) {
  return has_word(package_of(frame.class_name), {"server", "servlet", "http", "rpc"}) &&
         has_word(type_of(frame), {"handler", "filter", "servlet", "dispatcher", "invoker"});
}

bool is_event_loop(const Frame& frame) {
  std::string_view rest = type_of(frame);
  for (std::string_view before, word; !(word = take_word(rest)).empty(); before = word) {
    if (is_among(before, {"event"}) && is_among(word, {"loop", "thread"})) return true;
    if (is_among(before, {"io", "nio"}) && is_among(word, {"reactor", "processor", "thread", "loop"})) return true;
  }
  return has_word(type_of(frame), {"eventloop"});
}

bool names_a_watcher(std::string_view thread_name) {
  return has_word(thread_name, {"reporter", "progress", "monitor", "watchdog", "watcher", "stats", "status", "metrics",
                                "heartbeat", "ticker", "health"});
}

bool names_a_keeper(std::string_view thread_name) {
  return has_word(thread_name, {"shutdown", "keep", "keepalive", "alive", "await", "server", "container"});
}

}  // namespace dumpsleuth
