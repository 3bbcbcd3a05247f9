#include "analyzers/waits/pools/items_in_frames.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

struct Sightings {
  std::set<ObjectId> objects;
  std::set<ThreadIndex> threads;
};

// "Connection" of "JdbcConnectionImpl".
std::string_view last_word(std::string_view class_name) {
  std::string_view name = simple_name(class_name);
  if (name.ends_with("Impl")) name.remove_suffix(4);
  const std::size_t start = name.find_last_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return start == std::string_view::npos ? name : name.substr(start);
}

bool is_named_after(std::string_view namesake, std::string_view class_name) {
  const std::string_view word = last_word(class_name);
  const std::string_view own = namesake.substr(namesake.find_last_of(".$") + 1);
  return word.size() > 2 && word != "Pool" && word != "Factory" && word != "Object" && own.find(word) != own.npos;
}

// By class, the objects in the application's frames that are not what a frame's method was called on.
std::map<std::string_view, Sightings> locals_by_class(const Scene& scene) {
  std::map<std::string_view, Sightings> seen;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    if (thread.roots == nullptr || (thread.is_idle() && !thread.in_application)) continue;
    for (const Local& local : thread.roots->locals) {
      if (local.frame < 0 || std::cmp_greater_equal(local.frame, thread.stack.size())) continue;
      const std::string_view type = JavaObject(*scene.sieve, local.object).class_name();
      if (type.empty() || type.find("$$Lambda") != type.npos || type.ends_with("[]") ||
          is_jdk_class(thread.stack[local.frame].class_name))
        continue;
      seen[type].objects.insert(local.object);
      seen[type].threads.insert(index);
    }
  }
  return seen;
}

}  // namespace

std::vector<Loan> items_in_frames(const Scene& scene, const Pool& pool, std::string_view namesake) {
  std::set<std::string_view> callers;
  for (const ThreadIndex waiter : pool.waiters) {
    for (const Frame& frame : scene.threads[waiter].stack) callers.insert(frame.class_name);
  }
  const std::map<std::string_view, Sightings> seen = locals_by_class(scene);
  std::vector<const Sightings*> by_name;
  std::vector<const Sightings*> by_number;
  for (const auto& [type, sightings] : seen) {
    const std::int64_t count = std::ssize(sightings.objects);
    const bool is_shared =
        sightings.threads.size() > 2 * sightings.objects.size() || sightings.objects.contains(pool.object.id());
    if (callers.contains(type) || is_shared || (pool.in_use && count > *pool.in_use)) continue;
    // Each waiter has a request of its own too.
    const bool is_everybodys = std::ranges::all_of(
        pool.waiters, [&, &threads = sightings.threads](ThreadIndex t) { return threads.contains(t); });
    if (is_named_after(namesake, type)) {
      by_name.push_back(&sightings);
    } else if (count == pool.in_use && count > 1 && !is_everybodys && !is_jdk_class(type)) {
      by_number.push_back(&sightings);
    }
  }
  const std::vector<const Sightings*>& best = by_name.empty() ? by_number : by_name;
  std::vector<Loan> loans;
  if (best.size() != 1) return loans;
  for (const ObjectId id : best.front()->objects) {
    scene.object(id).type();  // So that a summary has it.
    loans.push_back({.handles = {id}});
  }
  return loans;
}

}  // namespace dumpsleuth
