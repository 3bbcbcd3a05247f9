#include "analyzers/scene/families.h"

#include <map>

#include "analyzers/java/names.h"
#include "analyzers/privacy/thread_names.h"
#include "analyzers/scene/application.h"

namespace dumpsleuth {
namespace {

// "worker-" of "worker-3", and "worker(" of "worker(3)".
std::string family_name(std::string_view thread_name) {
  const std::string stem = thread_name_stem(thread_name);
  return std::string(without_trailing_number(std::string_view(stem).substr(0, stem.find_last_not_of(")]") + 1)));
}

}  // namespace

void find_families(Scene& scene) {
  std::map<std::pair<std::string, std::string_view>, std::uint32_t> places;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    Thread& thread = scene.threads[index];
    // Jetty's acceptors and selectors come from its pool of workers, but never take a request.
    const bool serves_network = thread.is_idle() && thread.reading.runs_task && thread.reading.is_outside();
    const Frame* foot = foot_of(thread.stack);
    if (thread.is_virtual || foot == nullptr || serves_network) continue;
    // The foot tells apart threads that are only called "Thread-N", unless the dump cuts it off.
    const bool is_cut = thread.dump != nullptr && (!thread.dump->shows_daemons || thread.dumped->stack_is_cut);
    const auto [place, is_new] =
        places.try_emplace({family_name(thread.name), is_cut ? "" : foot->class_name}, scene.families.size());
    if (is_new) scene.families.emplace_back();
    thread.family = place->second;
    Family& family = scene.families[thread.family];
    family.members.push_back(index);
    family.takes_tasks = family.takes_tasks || thread.reading.runs_task ||
                         (thread.reading.reason == Reason::KnownLoop && !only_cleans(thread));
    if (thread.reading.server != nullptr) family.server = thread.reading.server;
    if (thread.is_idle()) ++family.idle;
  }
}

}  // namespace dumpsleuth
