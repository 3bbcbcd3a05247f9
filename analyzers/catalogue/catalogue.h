#pragma once

#include <bitset>
#include <unordered_map>
#include <vector>

#include "analyzers/catalogue/library.h"

namespace dumpsleuth {

// What the catalogue says of one frame.
class Meanings {
 public:
  bool has(Meaning meaning) const { return bits_[static_cast<std::size_t>(meaning)]; }
  void add(Meaning meaning) { bits_.set(static_cast<std::size_t>(meaning)); }
  void add(const Meanings& more) { bits_ |= more.bits_; }

 private:
  std::bitset<32> bits_;
};

// Some libraries, indexed for the questions that the analysis asks. It only sharpens: what it lacks is judged by shape.
class Catalogue {
 public:
  explicit Catalogue(std::vector<const Library*> libraries);

  // Every library in libraries.def.
  static const Catalogue& full();

  std::span<const Library* const> libraries() const { return libraries_; }
  std::span<const PoolLibrary* const> pools() const { return pools_; }

  Meanings meanings_of(const Frame& frame) const;
  std::size_t count(Stack stack, Meaning meaning) const;
  // The library in whose package the class is; null for none.
  const Library* library_of(std::string_view class_name) const;
  // Whether the frame can be the user's own: not the JDK's, a known library's or a generated proxy's.
  bool may_be_application(const Frame& frame) const;

 private:
  std::vector<const Library*> libraries_;
  std::vector<const PoolLibrary*> pools_;
  std::unordered_multimap<std::string_view, const Mark*> marks_by_method_;
  std::unordered_multimap<std::string_view, const Mark*> marks_by_class_;  // Those for any method, by simple name.
  // By their first part or two.
  std::unordered_multimap<std::string_view, std::pair<std::string_view, const Library*>> packages_;
};

}  // namespace dumpsleuth
