#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "parsers/threads/dump_storage.h"
#include "parsers/threads/thread_dump.h"

// The spellings of locks, states and times that the dialects share. Results may point into the text.
namespace dumpsleuth::threads {

// "<0x7f> (a a.B)", "a.B@7f", "<a.B@7f>" or "(a a.B@7f)", and whatever follows. Parts that are missing stay empty.
LockRef parse_lock(std::string_view text, DumpStorage& storage);

inline constexpr std::array kJavaStates{ThreadState::Waiting, ThreadState::TimedWaiting, ThreadState::Runnable,
                                        ThreadState::Blocked, ThreadState::New,          ThreadState::Terminated};

// The constant of java.lang.Thread.State that is the first word.
ThreadState parse_state(std::string_view text);

// Seconds since the epoch, from text that is a date (year first), a time and at most a zone.
std::optional<double> parse_time(std::string_view text);

}  // namespace dumpsleuth::threads
