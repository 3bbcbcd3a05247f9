#include <fmt/format.h>

#include <iterator>
#include <unordered_map>

#include "analyzers/java/frames.h"
#include "analyzers/java/per_stack.h"
#include "analyzers/privacy/secrets.h"
#include "src/output/escape.h"
#include "src/threads/listings.h"
#include "src/wording/words.h"

namespace dumpsleuth {
namespace {

using Threads = std::span<const DumpedThread* const>;

std::string short_names(Threads threads) {
  // Masked first, since a pattern's stars could break up what marks a secret.
  std::vector<std::string> masked;
  masked.reserve(threads.size());
  for (const DumpedThread* thread : threads) masked.push_back(without_personal_data(thread->name));
  return names_in_short(std::vector<std::string_view>(masked.begin(), masked.end()));
}

std::string lock_text(const LockRef& lock, const ThreadDump& dump) {
  if (dump.lock_ids_are_addresses) return fmt::format("{} {:#x}", lock.class_name, lock.id);
  return fmt::format("{}@{:x}", lock.class_name, lock.id);
}

// Threads with one stack may wait on one object or on many, which tells one exhausted pool from several.
std::string awaited_text(const StackGroup& group, const ThreadDump& dump) {
  std::unordered_map<std::uint64_t, const LockRef*> locks;
  for (const DumpedThread* thread : group.threads) {
    if (thread->wait && thread->wait->lock.id != 0) locks.emplace(thread->wait->lock.id, &thread->wait->lock);
  }
  if (locks.empty()) return {};
  return locks.size() == 1 ? lock_text(*locks.begin()->second, dump) : counted(locks.size(), "different object");
}

class TextListing {
 public:
  TextListing(bool with_idle, const Style& style) : with_idle_(with_idle), style_(style) {}

  void add(const GroupedDump& grouped) {
    if (!text_.empty()) text_ += '\n';
    add_heading(grouped);
    add_locks(grouped);
    std::size_t idle = 0;
    for (const StackGroup& group : grouped.groups) {
      if (group.is_idle() && !with_idle_) {
        idle += group.threads.size();
      } else {
        add_group(group, *grouped.dump);
      }
    }
    if (idle == 0) return;
    const std::string line = fmt::format("{} not shown; --idle lists them.", counted(idle, "idle thread"));
    text_ += fmt::format("\n{}\n", style_.paint(Ink::Dim, line));
  }

  std::string take() { return std::move(text_); }

 private:
  void add_heading(const GroupedDump& grouped) {
    const ThreadDump& dump = *grouped.dump;
    const std::size_t total = dump.threads.size() + dump.mounted.size();
    const std::string share = grouped.matched == total ? "" : with_commas(grouped.matched) + " of ";
    const std::string heading =
        fmt::format("{} ({}{}{}): {}{} in {}", place(dump.file, dump.line), dump.dialect, dump.time.empty() ? "" : ", ",
                    dump.time, share, counted(total, "thread"), counted(grouped.groups.size(), "group"));
    text_ += style_.paint(Ink::Bold, inert(without_secrets(heading))) + '\n';
  }

  void add_locks(const GroupedDump& grouped) {
    if (grouped.locks.empty()) return;
    Table table{.columns = {{"Lock"}, {"Held by"}, {"Waiting", true}, {"Waiters"}}};
    for (const ContendedLock& lock : grouped.locks) {
      const std::string holder = lock.holder == nullptr ? "(not shown)" : short_names({&lock.holder, 1});
      table.rows.push_back(
          {lock_text(lock.lock, *grouped.dump), holder, with_commas(lock.waiters.size()), short_names(lock.waiters)});
    }
    text_ += '\n' + text_table(table, style_);
  }

  void add_group(const StackGroup& group, const ThreadDump& dump) {
    const DumpedThread& first = group.first();
    const Ink ink = first.state == ThreadState::Blocked ? Ink::Red : Ink::Yellow;
    fmt::format_to(std::back_inserter(text_), "\n{} {}: {}",
                   style_.paint(Ink::Bold, counted(group.threads.size(), "thread")),
                   style_.paint(ink, to_string(first.state)), inert(short_names(group.threads)));
    if (first.line != 0) text_ += style_.paint(Ink::Dim, fmt::format(" (line {})", first.line));
    text_ += '\n';
    if (const std::string awaited = awaited_text(group, dump); !awaited.empty()) {
      text_ += fmt::format("    {}\n", style_.paint(Ink::Dim, "waiting on " + inert(awaited)));
    }
    text_ += stack_texts_.get(first.stack, [this](Stack stack) { return stack_text(stack); });
    if (first.stack_is_cut) text_ += "    ...\n";
  }

  std::string stack_text(Stack stack) const {
    std::string text;
    for (const Frame& frame : stack) {
      const Ink ink = style_.colour && Catalogue::full().may_be_application(frame) ? Ink::Cyan : Ink::Plain;
      text.append("    at ").append(style_.paint(ink, inert(to_string(frame)))).append("\n");
    }
    return text;
  }

  bool with_idle_;
  Style style_;
  PerStack<std::string> stack_texts_;
  std::string text_;
};

}  // namespace

std::string place(std::string_view file, std::uint32_t line) {
  return line == 0 ? std::string(file) : fmt::format("{}:{}", file, line);
}

std::string text_listing(std::span<const GroupedDump> dumps, bool with_idle, const Style& style) {
  TextListing listing(with_idle, style);
  for (const GroupedDump& grouped : dumps) listing.add(grouped);
  return listing.take();
}

}  // namespace dumpsleuth
