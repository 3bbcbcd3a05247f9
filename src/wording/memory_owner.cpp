#include "src/wording/memory_owner.h"

#include <fmt/core.h>

#include "src/wording/memory_terms.h"
#include "src/wording/words.h"

namespace dumpsleuth {
namespace {

using Use = MemoryOwner::Use;

std::string entry_noun(const MemoryOwner& owner) {
  switch (owner.use) {
    case Use::Listeners:
      return counted(owner.entries, "listener");
    case Use::Sessions:
      return counted(owner.entries, "session");
    case Use::Tasks:
      return counted(owner.entries, "queued task");
    case Use::Queue:
      return counted(owner.entries, "queued item");
    case Use::UnsentWrites:
      return counted(owner.entries, "unsent write");
    case Use::Buffer:
      return counted(owner.entries, "large object");
    case Use::Collection:
      break;
  }
  return counted(owner.entries, "entry", "entries");
}

std::string cure_by_use(const MemoryOwner& owner, const std::string& name) {
  switch (owner.use) {
    case Use::Listeners:
      return fmt::format(
          "Unregister from {} when a listener's life ends, with the very object that was registered: each "
          "lambda or method reference is a new one.",
          name);
    case Use::Sessions:
      return "Create no session for clients that keep no cookie, such as probes and APIs; shorten the session timeout; "
             "keep less in each session.";
    case Use::Tasks:
      return fmt::format(
          "Bound the queue of {} and slow down or refuse whoever submits (CallerRunsPolicy), or find why "
          "its workers fall behind. Cancel timeouts that are no longer needed, and have them removed "
          "(setRemoveOnCancelPolicy).",
          name);
    case Use::Queue:
      return fmt::format("Bound {}, so that the producer waits or drops items, and find why the consumer falls behind.",
                         name);
    case Use::UnsentWrites:
      return "Stop writing while Channel.isWritable() is false, and close connections whose peer does not read.";
    case Use::Buffer:
      return fmt::format("Stream the data instead of gathering it in {}, or cap its size.", name);
    case Use::Collection:
      break;
  }
  return fmt::format(
      "Remove entries from {} when they are done with. If it is a cache, give it a maximum size, and check "
      "that its keys repeat: a key with a request's id, or without equals and hashCode, never does.",
      name);
}

bool is_pool_chunk(const MemoryOwner& owner) {
  return owner.native_bytes > 0 &&
         owner.inside.value_or(owner.keeper).class_name.find(".buffer.Pool") != std::string::npos;
}

}  // namespace

std::string owner_name(const MemoryOwner& owner) {
  return keeper_name(owner.keeper) + (owner.inside ? fmt::format(" (through {})", keeper_name(*owner.inside)) : "");
}

std::string pile_text(const MemoryOwner& owner) {
  std::vector<std::string> classes;
  for (const ClassShare& share : owner.entry_classes) {
    const bool is_one_each = share.objects * 10 > owner.entries * 9 && share.objects * 10 < owner.entries * 11;
    classes.push_back((is_one_each ? "" : with_commas(share.objects) + " ") + short_class_name(share.name));
  }
  std::string text = entry_noun(owner) + (classes.empty() ? "" : fmt::format(" ({})", joined(classes, ", ")));
  const std::string container = short_class_name(owner.container);
  const bool is_the_entry = !owner.entry_classes.empty() && owner.entry_classes.front().name == owner.container;
  const bool is_inner_part = container.find_first_of("$[") != std::string::npos || container.ends_with("Array");
  if (is_the_entry || is_inner_part || container.empty()) return text;
  if (owner.containers == 1) return fmt::format("{} in its {}", text, container);
  return fmt::format("{} in {} instances of {}", text, with_commas(owner.containers), container);
}

std::string pile_remarks(const MemoryOwner& owner) {
  std::string text;
  if (owner.in_entries) text += fmt::format(" Most of each entry is in {}.", keeper_name(*owner.in_entries));
  std::vector<std::string> others;
  others.reserve(owner.shared_with.size());
  for (const Keeper& keeper : owner.shared_with) others.push_back(keeper_name(keeper));
  if (!others.empty()) text += fmt::format(" The same entries are also kept by {}.", listed(others));
  return text;
}

std::vector<std::string> cures_for(const MemoryOwner& owner) {
  const std::string name = keeper_name(owner.keeper);
  if (is_pool_chunk(owner)) {
    return {
        "No live buffer accounts for this part of Netty's pool, so buffers were dropped without release(). "
        "-Dio.netty.leakDetection.level=paranoid logs where."};
  }
  if (owner.limit) {
    return {fmt::format("{} has a limit{}, but that is too high for this memory. Lower it, or limit it by weight.",
                        name, *owner.limit > 0 ? " of " + with_commas(*owner.limit) : "")};
  }
  std::vector<std::string> cures;
  if (owner.keeper.kind == Keeper::Kind::ThreadLocal) {
    cures.push_back(fmt::format(
        "Call remove() on {} in a finally block when each task ends. A pool's threads outlive their tasks.", name));
  } else if (owner.keeper.kind == Keeper::Kind::Local && owner.use == Use::Collection) {
    cures.push_back(
        fmt::format("Have {}.{} work through the data in pieces: page or limit the query, set a fetch size, or "
                    "clear what it has gathered as it goes.",
                    short_class_name(owner.keeper.class_name), owner.keeper.member));
  } else {
    cures.push_back(cure_by_use(owner, name));
  }
  if (!owner.shared_with.empty())
    cures.emplace_back("Remove each entry from every place that keeps it; emptying one frees nothing.");
  return cures;
}

std::string memory_note(const MemoryAccount& account) {
  const std::optional<std::uint64_t> most = account.gauges.max_bytes;
  std::string note = fmt::format("{} of the heap is strongly reachable{}", bytes_text(account.live_bytes),
                                 most ? fmt::format(", {} of its limit", share_text(account.live_bytes, *most)) : "");
  if (!account.owners.empty() && account.owners.front().bytes * 4 >= account.live_bytes) {
    note += fmt::format("; {} keeps {} of that", keeper_name(account.owners.front().keeper),
                        share_text(account.owners.front().bytes, account.live_bytes));
  }
  return note + ".";
}

}  // namespace dumpsleuth
