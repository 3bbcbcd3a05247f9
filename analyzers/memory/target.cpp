#include "analyzers/memory/target.h"

#include <fmt/core.h>

#include <charconv>

#include "analyzers/java/names.h"
#include "analyzers/java/object.h"
#include "parsers/error.h"
#include "parsers/heap/heap_contents.h"

namespace dumpsleuth {
namespace {

// Zero unless all of `digits` is one number.
ObjectId whole_number(std::string_view digits, int base) {
  ObjectId number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  return error == std::errc() && end == digits.data() + digits.size() ? number : 0;
}

// From "0x7f", "<0x007f> (a java.lang.Object)", "Cart @ 0x7f" or "Cart [id=0x7f]". A hidden class's "/0x7f" is none.
std::optional<ObjectId> written_address(std::string_view words) {
  for (std::size_t at = words.find("0x"); at != std::string_view::npos; at = words.find("0x", at + 1)) {
    if (at > 0 && words.find_first_of("<@= ", at - 1) != at - 1) continue;
    const std::string_view rest = words.substr(at + 2);
    return whole_number(rest.substr(0, rest.find_first_of(">], \t")), 16);
  }
  return std::nullopt;
}

Target these_objects(std::vector<ObjectId> objects, std::size_t most) {
  const std::size_t count = objects.size();
  objects.resize(std::min(count, most));
  return {.objects = std::move(objects), .count = count};
}

template <typename Matches>
std::vector<ObjectId> threads_where(const Heap& heap, Matches matches) {
  std::vector<ObjectId> found;
  for (const HeapThread& thread : heap.threads()) {
    if (matches(JavaObject(heap, thread.object))) found.push_back(thread.object);
  }
  return found;
}

// The object there, or the thread for which jstack prints the address as `tid`.
std::vector<ObjectId> objects_at(const Heap& heap, ObjectId address) {
  if (address == 0) return {};
  if (heap.contents()->details(address, 0)) return {address};
  const Value wanted = Value::integer(static_cast<std::int64_t>(address));
  return threads_where(heap, [&](const JavaObject& thread) { return thread["eetop"].value() == wanted; });
}

std::vector<const HeapClass*> classes_named(const Heap& heap, std::string_view name) {
  std::vector<const HeapClass*> exact;
  std::vector<const HeapClass*> by_ending;
  for (const HeapClass* type : heap.classes()) {
    if (is_named(type->name, name)) (type->name == name ? exact : by_ending).push_back(type);
  }
  return exact.empty() ? by_ending : exact;
}

Target instances_of(const Heap& heap, std::vector<const HeapClass*> classes, std::size_t most) {
  Target target{heap.contents()->instances_of(classes, most), std::move(classes)};
  const std::vector<ClassTotal> totals = heap.contents()->class_totals();
  for (const HeapClass* type : target.classes) target.count += totals[type->index].instances;
  return target;
}

std::string why_not_found(const Heap& heap, std::string_view words) {
  if (!heap.contents()->is_whole_heap()) {
    return fmt::format("has no object, class or thread '{}'; it is a summary, so try the hprof", words);
  }
  const std::string_view damaged = heap.source().losses.empty() ? "" : ", and part of the dump is lost";
  if (const std::optional<ObjectId> address = written_address(words); address.value_or(0) != 0) {
    return fmt::format("has no object at {:#x}; objects move at each garbage collection{}", *address, damaged);
  }
  return fmt::format("has no object, class or thread '{}'{}; `heap histogram` lists the classes", words, damaged);
}

}  // namespace

Target find_target(const Heap& heap, std::string_view words, std::size_t most) {
  const bool wants_thread = words.starts_with(kThreadPrefix);
  const std::string_view name = words.substr(wants_thread ? kThreadPrefix.size() : 0);
  std::vector<ObjectId> found = objects_at(heap, written_address(words).value_or(0));
  if (found.empty()) {
    found = threads_where(heap, [&](const JavaObject& thread) {
      const std::optional<std::string> own = heap.text(thread["name"].id());
      return own == name || own == words;
    });
    if (std::vector<const HeapClass*> classes = classes_named(heap, words); !classes.empty()) {
      Target target = instances_of(heap, std::move(classes), most);
      target.is_also_thread = !found.empty();
      return target;
    }
  }
  if (found.empty()) found = objects_at(heap, whole_number(words, 10));
  if (found.empty()) found = objects_at(heap, whole_number(words, 16));
  if (found.empty()) throw InputError(heap.source().file, why_not_found(heap, words));
  return these_objects(std::move(found), most);
}

std::vector<ObjectId> objects_or_classes(const Target& target) {
  std::vector<ObjectId> objects = target.objects;
  if (!objects.empty()) return objects;
  for (const HeapClass* type : target.classes) objects.push_back(type->id);
  return objects;
}

}  // namespace dumpsleuth
