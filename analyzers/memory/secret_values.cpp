#include "analyzers/memory/secret_values.h"

#include "analyzers/privacy/secrets.h"

namespace dumpsleuth {

bool announces_a_secret(const JavaObject& key) {
  const auto content = [](const JavaObject& string) { return string ? string.heap().text(string.id()) : std::nullopt; };
  std::optional<std::string> name = content(key);
  if (!name) name = content(key.first_of({"name", "str", "key"}));  // An enum, an environment variable, an option.
  return name && names_a_secret(*name);
}

bool is_secret_field(const JavaObject& owner, std::string_view field) {
  if (names_a_secret(field)) return true;
  const bool is_value = field == "v" || field == "v0" || field == "val" || field == "value" || field == "values" ||
                        field.ends_with("Value") || field.starts_with("valueAs");
  return is_value && announces_a_secret(owner.first_of({"key", "k", "k0", "referent", "name", "propertyDefinition"}));
}

std::unordered_set<ObjectId> kept_as_secrets(const Heap& heap, std::span<const ObjectId> objects) {
  constexpr std::size_t kMostReferences = 1'000'000;
  const Listing<Reference> references = heap.referrers(objects, kMostReferences);
  if (references.items.size() == kMostReferences) return {objects.begin(), objects.end()};
  std::unordered_set<ObjectId> secrets;
  for (const Reference& reference : references.items) {
    if (is_secret_field({heap, reference.from}, reference.field)) secrets.insert(reference.to);
  }
  return secrets;
}

}  // namespace dumpsleuth
