#include "src/wording/resources.h"

#include <fmt/core.h>

#include <array>

#include "src/wording/narration.h"

namespace dumpsleuth {
namespace {

struct ResourceWording {
  ResourceKind kind;
  std::string_view noun;
  std::string_view nameless;  // For one whose class is not known.
  std::string_view held_by;
};

constexpr auto kResourceWordings = std::to_array<ResourceWording>({
    {ResourceKind::Pool, "pool", "a pool", "one of whose {}s is held by"},
    {ResourceKind::Monitor, "monitor", "a monitor", "which is held by"},
    {ResourceKind::Lock, "lock", "a lock", "which is held by"},
    {ResourceKind::ReadWriteLock, "read-write lock", "a read-write lock", "which is held by"},
    {ResourceKind::Semaphore, "semaphore", "a semaphore", "which is held by"},
    {ResourceKind::ClassInit, "class initialisation", "class initialisation", "which was begun by"},
    {ResourceKind::DatabaseLock, "database lock", "a lock in the database", "which seems to be held by"},
    {ResourceKind::Executor, "executor", "an executor", "to run a queued task; one such worker is"},
    {ResourceKind::Carriers, "carrier pool", "virtual thread scheduler", "one of which is pinned by"},
    {ResourceKind::ThreadExit, "thread exit", "the end of a thread", "among them"},
    {ResourceKind::Future, "future", "a future", "which is to be completed by"},
    {ResourceKind::Signal, "signal", "a signal", "which is to be signalled by"},
    {ResourceKind::Queue, "queue", "a queue", "whose other end is"},
});

const ResourceWording& resource_wording(ResourceKind kind) {
  return *std::ranges::find(kResourceWordings, kind, &ResourceWording::kind);
}

std::string holders_names(const Scene& scene, const Resource& resource) {
  std::vector<ThreadIndex> holders;
  holders.reserve(resource.holds.size());
  for (const Hold& hold : resource.holds) holders.push_back(hold.thread);
  return names_of(scene, holders);
}

std::string pool_label(const Resource& pool) {
  if (pool.is_all_routes) return pool.type + " (all routes)";
  if (pool.pool->endpoint) return pool.type + " " + *pool.pool->endpoint;
  if (pool.shown_id == 0) return pool.type;
  return fmt::format("{}{} <{:#x}>", pool.type, pool.shown_id == pool.object ? "" : " at lock", pool.shown_id);
}

}  // namespace

std::string type_of(const Resource& resource) {
  if (resource.type.empty() || resource.kind == ResourceKind::ClassInit)
    return std::string(resource_wording(resource.kind).nameless);
  if (resource.kind == ResourceKind::Monitor)
    return resource.type + (resource.is_class_monitor ? ".class monitor" : " monitor");
  if (resource.kind == ResourceKind::Executor && resource.object == 0) return resource.type + " workers";
  if (!is_signal(resource.kind) || !resource.site) return resource.type;
  return with_article(resource.type);
}

std::string label_of(const Scene& scene, const Resource& resource) {
  switch (resource.kind) {
    case ResourceKind::Pool:
      return pool_label(resource);
    case ResourceKind::Executor:
      return "a worker of " + holders_names(scene, resource);
    case ResourceKind::Carriers:
      return "a carrier thread";
    case ResourceKind::ClassInit:
      return "the initialisation of " + (resource.type.empty() ? "a class" : resource.type);
    default:
      break;
  }
  if (resource.kind == ResourceKind::ThreadExit && !resource.holds.empty())
    return "the end of " + holders_names(scene, resource);
  std::string label = type_of(resource);
  if (resource.shown_id != 0) label += fmt::format(" <{:#x}>", resource.shown_id);
  if (resource.site) label += " in " + method_name(*resource.site);
  return label;
}

std::string counted_resources(ResourceKind kind, std::size_t count) {
  return counted(count, resource_wording(kind).noun);
}

std::string how_it_is_held(const Scene& scene, const Resource& awaited, const Resource& held) {
  if (&awaited != &held) return fmt::format("which needs {}, such as", label_of(scene, held));
  if (is_signal(held.kind) && held.holds.front().serves) return "which must be delivered by";
  return fmt::format(fmt::runtime(resource_wording(held.kind).held_by),
                     held.pool != nullptr ? held.pool->flavour.unit : "");
}

}  // namespace dumpsleuth
