#include "analyzers/catalogue/catalogue.h"

#include <algorithm>

#include "analyzers/catalogue/libraries.h"
#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

// One word such as "kotlin" may well be a package of the application's.
bool may_relocate(std::string_view prefix) {
  const auto has = [&](std::string_view word) { return prefix.find(word) != std::string_view::npos; };
  return prefix.empty() || has("shad") || has("repack") || has("reloc") || has("party") || has("vendor") ||
         has("internal");
}

}  // namespace

Catalogue::Catalogue(std::vector<const Library*> libraries) : libraries_(std::move(libraries)) {
  for (const Library* library : libraries_) {
    if (library->pool != nullptr) pools_.push_back(library->pool);
    for (const Mark& mark : library->marks) {
      if (mark.call.method.empty()) {
        marks_by_class_.emplace(simple_name(mark.call.class_name), &mark);
      } else {
        marks_by_method_.emplace(mark.call.method, &mark);
      }
    }
    for (const std::string_view package : library->packages) {
      // Two parts where there are two, since most packages start with "org" or "com".
      const std::size_t second = package.find('.', package.find('.') + 1);
      packages_.emplace(package.substr(0, second != std::string_view::npos ? second : package.size() - 1),
                        std::pair(package, library));
    }
  }
}

const Catalogue& Catalogue::full() {
  static const Catalogue catalogue({
#define DUMPSLEUTH_LIBRARY(name) &(name),
#include "analyzers/catalogue/libraries.def"
#undef DUMPSLEUTH_LIBRARY
  });
  return catalogue;
}

Meanings Catalogue::meanings_of(const Frame& frame) const {
  Meanings meanings;
  for (auto [entry, end] :
       {marks_by_method_.equal_range(frame.method), marks_by_class_.equal_range(simple_name(frame.class_name))}) {
    for (; entry != end; ++entry) {
      if (matches(frame, entry->second->call)) meanings.add(entry->second->meaning);
    }
  }
  return meanings;
}

std::size_t Catalogue::count(Stack stack, Meaning meaning) const {
  return std::ranges::count_if(stack, [&](const Frame& frame) { return meanings_of(frame).has(meaning); });
}

const Library* Catalogue::library_of(std::string_view class_name) const {
  const std::string_view whole = class_name;
  for (std::size_t dot = 0; (dot = class_name.find('.')) != std::string_view::npos; class_name.remove_prefix(dot + 1)) {
    std::pair<std::string_view, const Library*> longest;
    for (const std::size_t length : {dot, class_name.find('.', dot + 1)}) {
      if (length == std::string_view::npos) continue;
      if (length == dot && !may_relocate(whole.substr(0, whole.size() - class_name.size()))) continue;
      for (auto [entry, end] = packages_.equal_range(class_name.substr(0, length)); entry != end; ++entry) {
        const std::string_view package = entry->second.first;
        if (package.size() > longest.first.size() && class_name.starts_with(package)) longest = entry->second;
      }
    }
    if (longest.second != nullptr) return longest.second;
  }
  return nullptr;
}

bool Catalogue::may_be_application(const Frame& frame) const {
  return !may_be_hidden(frame) && library_of(frame.class_name) == nullptr;
}

}  // namespace dumpsleuth
