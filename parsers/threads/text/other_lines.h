#pragma once

#include <string_view>

// What a line that no reader took looks like.
namespace dumpsleuth::threads {

// Whether it heads an exception's trace, whose frames are no thread's.
bool names_a_throwable(std::string_view line);

// Whether it starts with a log's time.
bool is_log_record(std::string_view line);

// Whether it has no letter or digit: a rule between threads, a code fence.
bool is_decoration(std::string_view line);

bool looks_like_frame(std::string_view line);

// Whether it looks like a thread's header, its state, a lock or a deadlock report.
bool looks_like_thread_or_lock(std::string_view line);

// Whether it says that a deadlock was found.
bool announces_deadlock(std::string_view line);

}  // namespace dumpsleuth::threads
