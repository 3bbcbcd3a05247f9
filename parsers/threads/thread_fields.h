#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "parsers/threads/dump_storage.h"
#include "parsers/threads/thread_entry.h"

// What tools say about a thread in words of their own: its id, state, locks, their owner and its counters, with any
// punctuation and in any order. Results may point into the text.
namespace dumpsleuth::threads {

inline constexpr std::string_view kStateWords = "RUNNABLE|BLOCKED|TIMED_WAITING|WAITING|NEW|TERMINATED";

// Where in a dump some text stands.
struct TextPlace {
  std::uint32_t line = 0;
  int frame = -1;  // The frame above it.
};

// Reads whichever fields the text has.
void read_fields(std::string_view text, ThreadEntry& entry, DumpStorage& storage, TextPlace place);

// Reads only the locks and the owner. False when it names neither.
bool read_lock_fields(std::string_view text, ThreadEntry& entry, DumpStorage& storage, TextPlace place);

// Reads `owned by "name" Id=7` and its relatives from anywhere in the text. False when it names no owner.
bool read_owner(std::string_view text, LockWait& wait);

// Takes the next "a.B@7f" or "<0x7f> (a a.B)", and what precedes it, from the text.
std::optional<LockRef> take_lock(std::string_view& text, DumpStorage& storage);

// A state under any of its usual names, in any case: "TIMED_WAITING", "Timed waiting", "sleeping".
ThreadState parse_loose_state(std::string_view word);

// Whether the text has a constant of Thread.State as a word.
bool has_state_word(std::string_view text);

// Whether the line starts like one about a lock that a thread holds or awaits.
bool starts_with_lock_words(std::string_view line);

// Whether the line starts with the label of a thread's field: "State: BLOCKED", "Blocked by 10", "Stack:".
bool starts_with_field(std::string_view line);

}  // namespace dumpsleuth::threads
