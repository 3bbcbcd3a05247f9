#pragma once

#include <span>
#include <string>

#include "analyzers/model/memory.h"

// Sizes and owners, as findings and the `heap` commands word them.
namespace dumpsleuth {

// "512 bytes", "45.3 MB".
std::string bytes_text(std::uint64_t bytes);
// "90%", "under 1%".
std::string share_text(std::uint64_t part, std::uint64_t whole);

// "InvoiceView lambda", "HashMap$Node".
std::string short_class_name(std::string_view class_name);
// "QuoteService.RECENT", "the thread-local AuditTrail.UNFLUSHED", "a local of Postings.search".
std::string keeper_name(const Keeper& keeper);
// "class Shop -> static CARTS (HashMap) -> table (HashMap$Node[])". The middle of a long path is left out.
std::string path_text(std::span<const KeepingStep> path);
// The same in full, a line for each step.
std::vector<std::string> path_lines(std::span<const KeepingStep> path);

// The application's innermost frame, or else the one that allocates.
std::optional<Frame> place_in(const MemoryThread& thread);
std::string frame_text(const Frame& frame);
// "api-6 in Postings.search (Postings.java:40)"
std::string thread_at(const MemoryThread& thread, const std::optional<Frame>& frame);
std::string thread_at(const MemoryThread& thread);
std::string capitalised(std::string text);
std::string collector_text(const CollectorLoad& load);

}  // namespace dumpsleuth
