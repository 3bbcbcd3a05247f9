#pragma once

#include "src/wording/narration.h"

namespace dumpsleuth {

// What findings of the kind are called in a sentence: "lost wake-up".
std::string_view noun_of(FindingKind kind);

// Puts a finding into words.
ReportFinding describe(const Narration& story);

// Each fills in the words of one family of findings, and is named in the list in kinds.cpp.
void describe_cycle(const Narration& story, ReportFinding& finding);
void describe_memory(const Narration& story, ReportFinding& finding);
void describe_leak(const Narration& story, ReportFinding& finding);
void describe_thread_leak(const Narration& story, ReportFinding& finding);
void describe_spin(const Narration& story, ReportFinding& finding);
void describe_stuck_creation(const Narration& story, ReportFinding& finding);
void describe_lost_wakeup(const Narration& story, ReportFinding& finding);
void describe_stopped_pool(const Narration& story, ReportFinding& finding);
void describe_outside(const Narration& story, ReportFinding& finding);
void describe_unanswered(const Narration& story, ReportFinding& finding);
void describe_stuck_shutdown(const Narration& story, ReportFinding& finding);
void describe_cannot_exit(const Narration& story, ReportFinding& finding);
void describe_queue(const Narration& story, ReportFinding& finding);
void describe_unexplained(const Narration& story, ReportFinding& finding);
void describe_suspect(const Narration& story, ReportFinding& finding);

// The cause and the advice of a cycle that has this pool among its roots.
void explain_pool_cycle(const Narration& story, const Resource& pool, ReportFinding& finding);

// What several of them say of the culprits' sockets.
// " with 10.0.0.5:5432"; empty when no peer is known.
std::string peers_after(std::string_view preposition, const Narration& story);
bool lack_timeouts(const Narration& story);
void advise_on_peer(const Narration& story, ReportFinding& finding);

}  // namespace dumpsleuth
