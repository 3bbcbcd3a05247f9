#pragma once

#include <functional>
#include <initializer_list>
#include <unordered_map>

#include "analyzers/model/pool.h"

// What the readers of pool libraries have in common.
namespace dumpsleuth {

// The objects with these fields, for classes of which a heap has few.
std::vector<JavaObject> all_with(const Scene& scene, std::initializer_list<std::string_view> fields);

// The objects with these fields, grouped by the id that `group_of` gives. For classes of which a heap may have
// millions, most of them garbage: those for which it gives 0 are left out, and leave no trace in heap.json.
using ObjectGroups = std::unordered_map<ObjectId, std::vector<JavaObject>>;
ObjectGroups sift(const Scene& scene, std::initializer_list<std::string_view> fields,
                  const std::function<ObjectId(const JavaObject&)>& group_of);

// The ids of those that are objects.
std::vector<ObjectId> ids_of(std::span<const JavaObject> objects);
std::vector<ObjectId> ids_of(std::initializer_list<JavaObject> objects);

bool is_set(const JavaObject& flag);

// A size setting, where any negative number means unlimited.
std::optional<std::int64_t> size_limit(const JavaObject& setting);

// A timeout setting, where anything less than `least` milliseconds means for ever.
std::optional<std::int64_t> wait_limit(const JavaObject& setting, std::int64_t least);

// Sets `in_use` to the pool's own count, and drops the last loans if more are listed: a borrower's wrapper still
// looks open for a moment after the pool has taken its connection back.
void set_in_use(Pool& pool, std::optional<std::int64_t> count);

// The number of threads that are in one of the calls with the object among its locals.
std::int64_t threads_in(const Scene& scene, std::initializer_list<Call> calls, const JavaObject& object);

// The class of an exception, and the first SQLState among it and its causes.
std::optional<PoolError> pool_error(const JavaObject& exception);

// "2.9.1" for the stem "jedis-" and an open jedis-2.9.1.jar. Nothing when several versions are open.
std::optional<std::string> open_jar_version(const Scene& scene, std::string_view stem);

// A keyed pool's key, if it is an endpoint or an enum constant. Any other may be a login, so it gets a label.
std::optional<std::string> key_endpoint(const JavaObject& key);

// Whether the innermost frame is one of the calls.
bool starts_in(Stack stack, std::initializer_list<Call> calls);

// The stack without its innermost frames of the given class.
Stack outside_of(Stack stack, std::string_view class_name);

}  // namespace dumpsleuth
