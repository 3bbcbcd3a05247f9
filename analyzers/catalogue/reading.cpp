#include "analyzers/catalogue/reading.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analyzers/java/names.h"
#include "analyzers/java/values.h"

namespace dumpsleuth {

std::vector<JavaObject> all_with(const Scene& scene, std::initializer_list<std::string_view> fields) {
  std::vector<JavaObject> objects;
  for (const ObjectId id : objects_with(*scene.heap, fields).items) objects.push_back(scene.object(id));
  return objects;
}

ObjectGroups sift(const Scene& scene, std::initializer_list<std::string_view> fields,
                  const std::function<ObjectId(const JavaObject&)>& group_of) {
  ObjectGroups groups;
  for (const ObjectId id : objects_with(*scene.sieve, fields).items) {
    if (group_of(JavaObject(*scene.sieve, id)) == 0) continue;
    // Read again, so that heap.json has all that it takes to find and keep the object.
    const JavaObject object = scene.object(id);
    for (const std::string_view field : fields) scene.heap->field(id, field);
    groups[group_of(object)].push_back(object);
  }
  return groups;
}

std::vector<ObjectId> ids_of(std::span<const JavaObject> objects) {
  std::vector<ObjectId> ids;
  for (const JavaObject& object : objects) {
    if (object) ids.push_back(object.id());
  }
  return ids;
}

std::vector<ObjectId> ids_of(std::initializer_list<JavaObject> objects) {
  return ids_of(std::span(objects.begin(), objects.size()));
}

bool is_set(const JavaObject& flag) { return flag.integer().value_or(0) != 0; }

std::optional<std::int64_t> size_limit(const JavaObject& setting) {
  const std::optional<std::int64_t> size = setting.integer();
  return size && *size < 0 ? -1 : size;
}

std::optional<std::int64_t> wait_limit(const JavaObject& setting, std::int64_t least) {
  const std::optional<std::int64_t> limit = milliseconds(setting);
  return limit && *limit < least ? kNoTimeout : limit;
}

void set_in_use(Pool& pool, std::optional<std::int64_t> count) {
  if (!count || *count < 0) return;
  pool.in_use = count;
  pool.loans.resize(std::min(pool.loans.size(), static_cast<std::size_t>(*count)));
}

std::int64_t threads_in(const Scene& scene, std::initializer_list<Call> calls, const JavaObject& object) {
  const auto is_object = [&](const Local& local) { return local.object == object.id(); };
  return std::count_if(scene.threads.begin(), scene.threads.end(), [&](const Thread& thread) {
    return thread.roots != nullptr &&
           std::any_of(thread.roots->locals.begin(), thread.roots->locals.end(), is_object) &&
           has_call(thread.stack, calls);
  });
}

std::optional<PoolError> pool_error(const JavaObject& exception) {
  constexpr int kMostCauses = 4;
  if (exception.type() == nullptr) return std::nullopt;
  PoolError error{.type = std::string(simple_name(exception.class_name()))};
  JavaObject cause = exception;
  for (int depth = 0; depth < kMostCauses && cause && !error.sql_state; ++depth, cause = cause["cause"]) {
    error.sql_state = cause["SQLState"].text(TextKind::SqlState);
  }
  return error;
}

std::optional<std::string> open_jar_version(const Scene& scene, std::string_view stem) {
  // Spring Boot may have nested the jar in another.
  const auto version_of = [&](const JavaObject& jar) -> std::string {
    constexpr std::string_view kExtension = ".jar";
    const std::string name = jar.first_of({"pathFromRoot", "name"}).text(TextKind::JarPath).value_or("");
    if (!name.starts_with(stem) || !name.ends_with(kExtension)) return "";
    return name.substr(stem.size(), name.size() - stem.size() - kExtension.size());
  };
  const ObjectGroups jars =
      sift(scene, {"manRef", "name"}, [&](const JavaObject& jar) { return version_of(jar).empty() ? 0 : jar.id(); });
  std::set<std::string> versions;
  for (const auto& [id, same] : jars) versions.insert(version_of(same.front()));
  return versions.size() == 1 ? std::optional(*versions.begin()) : std::nullopt;
}

std::optional<std::string> key_endpoint(const JavaObject& key) {
  if (!key) return std::nullopt;
  std::optional<std::string> endpoint = key.is_a("java.lang.Enum") ? enum_name(key) : key.text(TextKind::PoolKey);
  if (!endpoint) endpoint = host_and_port(key);
  if (endpoint) return endpoint;
  return is_address(key.id()) ? fmt::format("key <{:#x}>", key.id()) : fmt::format("key {}", key.id() - kFirstMadeUpId);
}

bool starts_in(Stack stack, std::initializer_list<Call> calls) {
  return !stack.empty() && has_call(stack.first(1), calls);
}

Stack outside_of(Stack stack, std::string_view class_name) {
  while (!stack.empty() && is_named(stack.front().class_name, class_name)) stack = stack.subspan(1);
  return stack;
}

}  // namespace dumpsleuth
