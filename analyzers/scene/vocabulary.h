#pragma once

#include <initializer_list>
#include <string_view>

#include "parsers/frame.h"

// What programmers' own names say of their code, in any library.
namespace dumpsleuth {

using Words = std::initializer_list<std::string_view>;

// Whether the name, split at capitals and at anything but letters, has one of these lower-case words.
bool has_word(std::string_view name, Words words);
bool starts_with_word(std::string_view name, Words words);
// Whether two names have a word in common, other than those that every thread's name has.
bool share_a_word(std::string_view a, std::string_view b);

// It only passes control on: `run`, a lambda, an accessor.
bool is_plumbing(const Frame& frame);
// It waits for the next piece of work: `getTask`, `waitForEvent`, `workerLoop`.
bool awaits_work(const Frame& frame);
// As a library's call, it is meant to wait until something arrives: `poll`, `receive`, `subscribe`.
bool listens(const Frame& frame);
// It has asked for something and wants the answer: `execute`, `query`, `readResponse`.
bool asks(const Frame& frame);
// It is the wait of a future, a promise or a reply.
bool awaits_result(const Frame& frame);
// It hands something on, and so may wait for room: `put`, `publish`.
bool hands_over(const Frame& frame);
// It waits until something holds: `awaitReady`, `waitFor`.
bool waits(const Frame& frame);
// It is a helper for sleeping.
bool only_sleeps(const Frame& frame);
// It repeats a call that has failed: `retry`, `backOff`, `reconnect`.
bool tries_again(const Frame& frame);
// It reads, decodes or dispatches whatever comes.
bool reads(const Frame& frame);
// It works off what came from a socket, and not from a queue.
bool handles_input(const Frame& frame);
// It is told of something that has come: `messageArrived`, `onDataReceived`.
bool takes_delivery(const Frame& frame);
// It waits for the end of a server or a service.
bool awaits_end(const Frame& frame);
// It shuts something down, or flushes it.
bool stops(const Frame& frame);
// It closes or stops something, or is a lambda that does. Unlike flushing, that is no thread's rest.
bool shuts_down(const Frame& frame);
// It starts a program or waits for its end.
bool is_lifecycle(const Frame& frame);
// Its class is a thread that reads or listens.
bool is_reader(const Frame& frame);
// Its class is the part of a server that hands requests on.
bool serves_requests(const Frame& frame);
// Its class is an event loop.
bool is_event_loop(const Frame& frame);
// A thread of this name only watches others.
bool names_a_watcher(std::string_view thread_name);
// A thread of this name is there to keep the JVM alive.
bool names_a_keeper(std::string_view thread_name);

}  // namespace dumpsleuth
