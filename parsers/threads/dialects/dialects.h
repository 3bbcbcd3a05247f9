#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "parsers/threads/dump_list.h"
#include "parsers/threads/json/json_dialect.h"
#include "parsers/threads/text/dialect.h"

namespace dumpsleuth::threads {

extern const Dialect kAndroid;
extern const Dialect kArthas;
extern const Dialect kCoroutines;
extern const Dialect kHotSpot;
extern const Dialect kHotThreads;
extern const Dialect kIntelliJ;
extern const Dialect kJavacore;
extern const Dialect kJcmdText;
extern const Dialect kJConsole;
extern const Dialect kJhsdb;
extern const Dialect kJRockit;
extern const Dialect kJstackForced;
extern const Dialect kThreadMxBean;
extern const Dialect kVisualVm;

// The first that reads a line gets it, so a dialect comes before the one that it imitates.
inline constexpr std::array kTextDialects{
    &kIntelliJ, &kHotSpot,  &kJhsdb,    &kJstackForced, &kArthas,  &kJRockit,    &kThreadMxBean,
    &kVisualVm, &kJConsole, &kJcmdText, &kJavacore,     &kAndroid, &kHotThreads, &kCoroutines,
};

// These have no header of their own, but those of text/loose_header.h.
extern const Dialect kHadoop;
extern const Dialect kThreadList;
extern const Dialect kWatchdog;

extern const JsonDialect kJcmdJson;
extern const JsonDialect kThreadInfoJson;

inline constexpr std::array kJsonDialects{&kJcmdJson, &kThreadInfoJson};

// The last resort: adds a dump if the text is little else than frames.
void read_pasted_stacks(std::string_view text, DumpList& list);

// Shared by HotSpot and its imitators: `"name" #7 daemon prio=5 tid=0x1 nid=0x2 runnable`.
std::optional<ThreadEntry> read_hotspot_header(std::string_view line, DumpStorage& storage);

// Shared by the imitators of ThreadInfo: `"name" Id=7 BLOCKED on a.B@7f owned by "other" Id=8`.
std::optional<ThreadEntry> read_thread_info_header(std::string_view line, DumpStorage& storage);

}  // namespace dumpsleuth::threads
