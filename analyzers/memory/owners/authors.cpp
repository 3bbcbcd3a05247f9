#include "analyzers/memory/owners/authors.h"

#include <unordered_map>

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/java/object.h"
#include "parsers/heap/heap_contents.h"

namespace dumpsleuth {
namespace {

// The first two parts of the package, or three where those two are a host of many projects.
std::string_view domain_of(std::string_view class_name) {
  const std::string_view package = class_name.substr(0, class_name.size() - simple_name(class_name).size());
  const std::string_view two = package.substr(0, package.find('.', package.find('.') + 1));
  const bool is_shared = two.ends_with(".github") || two == "org.apache" || two == "org.eclipse" || two == "com.google";
  return is_shared ? package.substr(0, package.find('.', two.size() + 1)) : two;
}

bool is_known_library(std::string_view class_name) {
  return !Catalogue::full().may_be_application({.class_name = class_name.substr(0, class_name.find('$'))});
}

bool is_folder(const Heap& heap, ObjectId protection_domain) {
  const std::string path = heap.text(JavaObject(heap, protection_domain)["codesource.location.path"].id()).value_or("");
  return (path.ends_with('/') && !path.ends_with("!/")) || path.find("-INF/classes") != std::string::npos;
}

}  // namespace

Authors::Authors(const Heap& heap) {
  std::unordered_map<ObjectId, bool> folders{{0, false}};
  for (const HeapClass* type : heap.classes()) {
    if (type->name == "sun.launcher.LauncherHelper")
      add(class_named_by(heap, heap.static_field(*type, "appClass").bits));
    const ObjectId domain = heap.contents()->origin_of(*type).protection_domain;
    const auto [entry, is_new] = folders.try_emplace(domain);
    if (is_new) entry->second = is_folder(heap, domain);
    if (entry->second) add(type->name);
  }
}

void Authors::add(std::string_view class_name) {
  if (!class_name.empty() && !is_known_library(class_name)) domains_.insert(domain_of(class_name));
}

Author Authors::of(std::string_view class_name) const {
  if (class_name.empty() || class_name.ends_with("[]") || is_jdk_class(class_name)) return Author::Jdk;
  const bool may_be_own = domains_.empty() || domains_.contains(domain_of(class_name));
  return may_be_own && !is_known_library(class_name) ? Author::Application : Author::Library;
}

}  // namespace dumpsleuth
