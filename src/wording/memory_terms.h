#pragma once

#include <span>
#include <string>

#include "parsers/heap/memory_account.h"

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

}  // namespace dumpsleuth
