#include "src/wording/memory_terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "src/wording/words.h"

namespace dumpsleuth {

std::string bytes_text(std::uint64_t bytes) {
  if (bytes < 1000) return counted(bytes, "byte");
  constexpr std::array kUnits{"kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  auto amount = static_cast<double>(bytes) / 1000;
  for (; amount >= 999.95 && unit + 1 < kUnits.size(); ++unit) amount /= 1000;
  return fmt::format("{:.1f} {}", amount, kUnits[unit]);
}

std::string share_text(std::uint64_t part, std::uint64_t whole) {
  const double percent = 100 * static_cast<double>(std::min(part, whole)) / std::max(static_cast<double>(whole), 1.0);
  return percent < 1 ? "under 1%" : fmt::format("{:.0f}%", percent);
}

std::string short_class_name(std::string_view class_name) {
  const std::size_t generated = class_name.find("$$");
  const std::string name(simple_name(class_name.substr(0, generated)));
  return class_name.find("$$Lambda") != std::string_view::npos ? name + " lambda" : name;
}

std::string keeper_name(const Keeper& keeper) {
  const std::string type = short_class_name(keeper.class_name);
  std::string member = type + "." + keeper.member;
  switch (keeper.kind) {
    case Keeper::Kind::StaticField:
    case Keeper::Kind::Field:
      return member;
    case Keeper::Kind::ThreadLocal:
      return keeper.member.empty() ? "a thread-local that no field names" : "the thread-local " + member;
    case Keeper::Kind::Local:
      return keeper.member.empty() ? "a thread's local" : "a local of " + member;
    case Keeper::Kind::Root:
      break;
  }
  return type.empty() ? "a root of the JVM's" : fmt::format("the JVM's own reference to {}", type);
}

std::string path_text(std::span<const KeepingStep> path) {
  constexpr std::size_t kFirstSteps = 2;
  constexpr std::size_t kLastSteps = 5;
  std::string text;
  for (std::size_t at = 0; at < path.size(); ++at) {
    if (at == kFirstSteps && path.size() > kFirstSteps + kLastSteps + 1) {
      text += " -> ...";
      at = path.size() - kLastSteps;
    }
    const KeepingStep& step = path[at];
    const std::string type = (step.is_class ? "class " : "") + short_class_name(step.class_name);
    const bool is_static = at > 0 && path[at - 1].is_class && !step.via.starts_with('<');
    text += at == 0 ? type : fmt::format(" -> {}{} ({})", is_static ? "static " : "", step.via, type);
  }
  return text;
}

std::vector<std::string> path_lines(std::span<const KeepingStep> path) {
  std::vector<std::string> lines;
  for (const KeepingStep& step : path) {
    lines.push_back(fmt::format("{}{}{}", step.via.empty() ? "" : step.via + " -> ", step.is_class ? "class " : "",
                                step.class_name));
  }
  return lines;
}

std::optional<Frame> place_in(const MemoryThread& thread) {
  const Stack stack = thread.stack;
  if (static_cast<std::size_t>(thread.own_frame) < stack.size()) return stack[thread.own_frame];
  const auto own =
      std::ranges::find_if(stack, [](const Frame& frame) { return Catalogue::full().may_be_application(frame); });
  if (own != stack.end()) return *own;
  const auto caller =
      std::ranges::find_if(stack, [](const Frame& frame) { return !frame.class_name.ends_with("Error"); });
  return caller != stack.end() ? std::optional(*caller) : std::nullopt;
}

std::string frame_text(const Frame& frame) {
  return method_name(frame) +
         (frame.line > 0 && !frame.file.empty() ? fmt::format(" ({}:{})", frame.file, frame.line) : "");
}

std::string thread_at(const MemoryThread& thread, const std::optional<Frame>& frame) {
  return (thread.name.empty() ? "a thread" : "thread " + thread.name) + (frame ? " in " + frame_text(*frame) : "");
}

std::string thread_at(const MemoryThread& thread) { return thread_at(thread, place_in(thread)); }

std::string capitalised(std::string text) {
  if (text.starts_with("a ") || text.starts_with("the ") || text.starts_with("thread ")) text.front() += 'A' - 'a';
  return text;
}

std::string collector_text(const CollectorLoad& load) {
  const auto span = [](double seconds) { return span_of_time(static_cast<std::int64_t>(seconds * 1000)); };
  const auto share = [&](double whole) {
    return share_text(static_cast<std::uint64_t>(load.collector_seconds * 1000),
                      static_cast<std::uint64_t>(whole * 1000));
  };
  if (load.full_collections > 0) {
    return fmt::format("{} stopped the application for {} of {}", counted(load.full_collections, "full collection"),
                       share(load.seconds), span(load.seconds));
  }
  return fmt::format("the garbage collector took {} of the JVM's CPU time {} {}", share(load.all_cpu_seconds),
                     load.is_since_start ? "since it started," : "over",
                     span(load.seconds) + (load.is_since_start ? " ago" : ""));
}

}  // namespace dumpsleuth
