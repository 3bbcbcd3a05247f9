#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "parsers/heap/fact_heap.h"
#include "parsers/mat/cell.h"

namespace dumpsleuth::mat {

// Gathers what the exports say about objects. An object may be known only as "the field f of x" until another column
// or file gives its address, and then the two become one. A fact that contradicts another throws InputError.
class Facts {
 public:
  using Node = std::size_t;
  // A field that leads to an object from which alone this one can be reached.
  static constexpr std::string_view kDominator = "<dominator>";

  Facts();
  // Where the following facts come from. `file` must outlive this object.
  void read_from(std::string_view file, std::size_t line) { source_ = {file, line}; }

  Node object(const ObjectLabel& label);
  Node unknown_object();
  // The object in a field, which is added if it is not known.
  Node follow(Node owner, std::string_view field);
  std::optional<Node> known_object(ObjectId address) const;
  std::optional<Node> known_field(Node owner, std::string_view field) const;
  bool has_integer(Node owner, std::string_view field) const;
  bool is_thread(Node node) const { return at(node).is_thread; }

  void identify(Node a, Node b);
  // For a field whose name is a guess, or that may hide another of its name. A second value is no contradiction.
  void add_loose_field(Node owner, std::string_view field, Node value);
  void add_element(Node owner, Node element) { at(owner).elements.insert(element); }
  // The entry of a map.
  Node entry(Node key, Node value);
  void set_integer(Node owner, std::string_view field, std::int64_t value);
  // Sets it whatever other facts say.
  void correct_integer(Node owner, std::string_view field, std::int64_t value) {
    at(owner).corrections[std::string(field)] = value;
  }
  void set_text(Node string, std::string_view text);

  void add_thread(Node thread) { at(thread).is_thread = true; }
  void add_local(Node thread, Node local, int frame);
  void set_stack(Node thread, Stack stack);
  // A name that counts only when no export states one.
  void suggest_name(Node thread, std::string_view name) { at(thread).suggested_name = unescape(name); }

  // Call once, after the last fact.
  std::unique_ptr<FactHeap> finish();

 private:
  struct Source {
    std::string_view file;
    std::size_t line = 0;
  };
  struct Object {
    Node same_as = 0;  // Itself, until it is merged into another.
    ObjectId address = 0;
    Source source;
    const HeapClass* type = nullptr;
    std::map<std::string, Node, std::less<>> fields;
    std::map<std::string, std::int64_t, std::less<>> integers;
    std::map<std::string, std::int64_t, std::less<>> corrections;
    std::set<Node> elements;
    std::optional<std::string> text;
    bool is_thread = false;
    std::optional<std::string> suggested_name;
    Stack stack;
    std::set<std::pair<int, Node>> locals;  // By frame.
  };

  Node resolve(Node node) const;
  Object& at(Node node) { return objects_[resolve(node)]; }
  const Object& at(Node node) const { return objects_[resolve(node)]; }
  void merge(Node kept, Node dropped, std::vector<std::pair<Node, Node>>& pending);
  [[noreturn]] void contradict(const Object& object, std::string_view what) const;

  void apply_suggested_names();
  void join_threads_by_name();
  void apply_dominators();
  void emit(const Object& object, ObjectId id, const std::vector<ObjectId>& ids);

  std::unique_ptr<FactHeap> heap_;
  std::deque<Object> objects_;
  std::unordered_map<ObjectId, Node> by_address_;
  std::map<std::pair<Node, Node>, Node> entries_;
  Source source_;
};

}  // namespace dumpsleuth::mat
