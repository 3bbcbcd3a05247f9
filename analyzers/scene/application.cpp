#include "analyzers/scene/application.h"

#include <algorithm>

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/grouping.h"
#include "analyzers/java/names.h"
#include "analyzers/java/per_stack.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

bool is_means_of_waiting(const Frame& frame) {
  constexpr auto kPackages = std::to_array<std::string_view>(
      {"java.lang.", "java.util.", "jdk.internal.misc.", "jdk.internal.vm.", "sun.misc.", "jdk.internal.reflect."});
  return std::ranges::any_of(kPackages,
                             [&](std::string_view package) { return frame.class_name.starts_with(package); });
}

// A launcher's `main` calls the real one by reflection.
bool launches(const Frame& main, Stack above) {
  const std::string_view name = simple_name(main.class_name);
  return has_word(name, {"launcher", "bootstrap", "booter", "wrapper"}) ||
         (has_word(name, {"boot", "runner", "starter"}) && has_call(above, {{"java.lang.reflect.Method", "invoke"}}));
}

// Where no `main` tells. A library takes many more calls to do a thing than the application takes to ask for it.
std::optional<std::string_view> likeliest_party(const Catalogue& catalogue, Stack stack) {
  std::vector<std::pair<std::string_view, std::size_t>> runs;
  for (const Frame& frame : stack) {
    if (!catalogue.may_be_application(frame) || is_plumbing(frame)) continue;
    const std::string_view party = party_of(frame.class_name);
    if (runs.empty() || runs.back().first != party) runs.emplace_back(party, 0);
    ++runs.back().second;
  }
  if (runs.size() == 3 && runs[0].first == runs[2].first && runs[0].second + runs[2].second > 2 * runs[1].second)
    return runs[1].first;
  if (runs.size() == 2 && runs[0].second > 4 * runs[1].second) return runs[1].first;
  return std::nullopt;
}

}  // namespace

ApplicationFrames::ApplicationFrames(const Scene& scene, Stack stack) : catalogue_(*scene.catalogue) {
  const auto is_of_home = [&](const Frame& frame) {
    return std::ranges::binary_search(scene.home, party_of(frame.class_name)) && catalogue_.may_be_application(frame);
  };
  const auto innermost = scene.home.empty() ? stack.end() : std::ranges::find_if(stack, is_of_home);
  if (innermost == stack.end()) {
    if (const std::optional<std::string_view> party = likeliest_party(catalogue_, stack)) parties_ = {*party};
    return;
  }
  for (const Frame& frame : Stack(innermost, std::find_if(stack.rbegin(), stack.rend(), is_of_home).base())) {
    parties_.push_back(party_of(frame.class_name));
  }
  sort_unique(parties_);
  // A library that is called, and has called back, is on both sides.
  for (const Frame& frame : Stack(stack.begin(), innermost)) std::erase(parties_, party_of(frame.class_name));
  if (parties_.empty()) parties_.push_back(party_of(innermost->class_name));
}

bool ApplicationFrames::operator()(const Frame& frame) const {
  return (parties_.empty() || std::ranges::binary_search(parties_, party_of(frame.class_name))) &&
         catalogue_.may_be_application(frame);
}

void find_application(Scene& scene) {
  PerStack<bool> seen;
  for (const Thread& thread : scene.threads) {
    seen.get(thread.stack, [&](Stack stack) {
      for (auto frame = stack.begin(); frame != stack.end(); ++frame) {
        const bool is_of_main = frame->method == "main" || frame->method.starts_with("lambda$main$");
        if (is_of_main && !launches(*frame, {stack.begin(), frame}) && scene.catalogue->may_be_application(*frame)) {
          scene.home.push_back(party_of(frame->class_name));
        }
      }
      return true;
    });
  }
  sort_unique(scene.home);

  PerStack<FrameRef> places;
  for (Thread& thread : scene.threads) {
    thread.place = places.get(thread.stack, [&](Stack stack) {
      return FrameRef(stack, std::ranges::find_if(stack, ApplicationFrames(scene, stack)));
    });
    thread.in_application = thread.place.has_value();
    if (!thread.place) thread.place = innermost_shown_frame(thread.stack);
  }
}

std::vector<Frame> application_calls(const Scene& scene, Stack stack, std::size_t most) {
  const ApplicationFrames is_application(scene, stack);
  std::vector<Frame> calls;
  for (auto frame = stack.begin(); frame != stack.end() && calls.size() < most; ++frame) {
    if (!has_call(calls, {{frame->class_name, ""}}) && is_application(*frame)) calls.push_back(*frame);
  }
  return calls;
}

Stack client_frames(const Thread& thread) {
  const Stack stack = thread.stack;
  const auto place = thread.in_application ? std::ranges::find(stack, *thread.place) : stack.end();
  const auto first = std::find_if(stack.begin(), place, [](const Frame& frame) {
    return !is_means_of_waiting(frame) && (is_jdk_class(frame.class_name) || !may_be_hidden(frame));
  });
  return {first, place};
}

const Frame* foot_of(Stack stack) {
  const auto is_own = [](const Frame& frame) {
    const bool is_wrapper = frame.class_name == "java.lang.Thread" || frame.class_name == "java.lang.VirtualThread" ||
                            frame.class_name.starts_with("jdk.internal.vm.") || frame.class_name.ends_with("Thread$1");
    return !is_wrapper && (is_jdk_class(frame.class_name) || !may_be_hidden(frame)) &&
           frame.class_name.find("$$Lambda") == std::string_view::npos;
  };
  const auto found = std::find_if(stack.rbegin(), stack.rend(), is_own);
  return found != stack.rend() ? &*found : nullptr;
}

bool has_party_below_place(const Thread& thread, std::string_view party) {
  if (!thread.in_application) return party_of_foot(thread.stack) == party;
  return std::any_of(std::ranges::find(thread.stack, *thread.place), thread.stack.end(),
                     [&](const Frame& frame) { return party_of(frame.class_name) == party; });
}

bool is_at_home(const Scene& scene, const Thread& thread) {
  return thread.in_application &&
         (scene.home.empty() || std::ranges::binary_search(scene.home, party_of(thread.place->class_name)));
}

bool only_cleans(const Thread& thread) { return has_class_with(thread.stack, "java.lang.ref."); }

bool only_watches(const Thread& thread) {
  if (thread.reading.is_main) return thread.activity() == Activity::Sleeping;
  return (thread.is_idle() || thread.reading.is_at_work()) && names_a_watcher(thread.name);
}

std::string_view party_of_foot(Stack stack) {
  const Frame* foot = foot_of(stack);
  if (foot != nullptr && !foot->class_name.starts_with("java.util.")) return party_of(foot->class_name);
  // A library may run its loop as an executor's task.
  const auto outermost = std::find_if_not(stack.rbegin(), stack.rend(), may_be_hidden);
  return outermost != stack.rend() ? party_of(outermost->class_name) : "";
}

bool feeds_own_library(const Thread& thread) {
  if (thread.activity() != Activity::Putting || !thread.in_application) return false;
  const Stack client = client_frames(thread);
  if (client.empty() || party_of_foot(thread.stack) != party_of(client.front().class_name)) return false;
  // A large framework also has schedulers, whose tasks consume nothing.
  return std::any_of(std::ranges::find(thread.stack, *thread.place), thread.stack.end(), [&](const Frame& frame) {
    return package_of(frame.class_name) == package_of(client.front().class_name);
  });
}

}  // namespace dumpsleuth
