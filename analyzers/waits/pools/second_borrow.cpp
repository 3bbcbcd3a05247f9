#include "analyzers/waits/pools/second_borrow.h"

#include <map>
#include <set>

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/java/per_stack.h"
#include "analyzers/scene/application.h"

namespace dumpsleuth {
namespace {

// Up to `most` of the application's frames, innermost first. Overloads that call each other count once.
std::vector<Frame> inner_application_frames(const Scene& scene, Stack stack, std::size_t most) {
  const ApplicationFrames is_application_frame(scene, stack);
  std::vector<Frame> frames;
  for (const Frame& frame : stack) {
    const bool is_overload = !frames.empty() && matches(frame, {frames.back().class_name, frames.back().method});
    if (frames.size() < most && !is_overload && is_application_frame(frame)) frames.push_back(frame);
  }
  return frames;
}

// Whether a method through which the application borrows has been entered twice.
bool reenters_borrowing_method(const Scene& scene, Stack stack) {
  const std::vector<Frame> frames = inner_application_frames(scene, stack, stack.size());
  for (std::size_t site = 0; site < std::min(frames.size(), kHelperFrames); ++site) {
    if (has_call(Stack(frames).subspan(site + 1), {{frames[site].class_name, frames[site].method}})) return true;
  }
  return false;
}

}  // namespace

bool looks_like_second_borrow(const Scene& scene, Stack stack) {
  const Catalogue& catalogue = *scene.catalogue;
  return catalogue.count(stack, Meaning::RunsTransaction) >= 2 ||
         catalogue.count(stack, Meaning::SuspendsTransaction) > 0 || catalogue.count(stack, Meaning::KeepsLoans) > 0 ||
         reenters_borrowing_method(scene, stack);
}

std::vector<ThreadIndex> past_another_borrow(const Scene& scene, std::span<const ThreadIndex> waiters,
                                             std::size_t depth) {
  std::map<std::pair<std::string_view, std::string_view>, int> first_line;
  std::set<const Frame*> seen;
  for (const ThreadIndex waiter : waiters) {
    const Stack stack = scene.threads[waiter].stack;
    if (!seen.insert(stack.data()).second) continue;
    for (const Frame& site : inner_application_frames(scene, stack, depth)) {
      int& line = first_line.try_emplace({site.class_name, site.method}, site.line).first->second;
      line = std::min(line, site.line);
    }
  }
  const auto passed = [&](Stack stack) {
    const std::vector<Frame> sites = inner_application_frames(scene, stack, depth);
    return std::any_of(sites.begin(), sites.end(), [&](const Frame& site) {
      return site.line > first_line.at({site.class_name, site.method});
    });
  };
  PerStack<bool> has_passed;
  std::vector<ThreadIndex> later;
  std::copy_if(waiters.begin(), waiters.end(), std::back_inserter(later),
               [&](ThreadIndex waiter) { return has_passed.get(scene.threads[waiter].stack, passed); });
  return later;
}

std::vector<ThreadIndex> inside_another_borrow(const Scene& scene, std::span<const ThreadIndex> waiters) {
  std::map<std::pair<std::string_view, std::string_view>, int> borrowing_lines;
  for (const ThreadIndex waiter : waiters) {
    const Thread& thread = scene.threads[waiter];
    if (thread.in_application)
      borrowing_lines.try_emplace({thread.place->class_name, thread.place->method}, thread.place->line);
  }
  PerStack<bool> is_inside;
  return scene.those(waiters, [&](const Thread& thread) {
    return thread.in_application && is_inside.get(thread.stack, [&](Stack stack) {
      return std::any_of(std::ranges::find(stack, *thread.place) + 1, stack.end(), [&](const Frame& frame) {
        const auto borrows = borrowing_lines.find({frame.class_name, frame.method});
        return borrows != borrowing_lines.end() && frame.line > borrows->second;
      });
    });
  });
}

}  // namespace dumpsleuth
