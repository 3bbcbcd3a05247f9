#include "parsers/mat/facts.h"

#include <fmt/core.h>

#include <utility>

#include "parsers/error.h"
#include "parsers/limits.h"

namespace dumpsleuth::mat {
namespace {

// "a.B[16][]" is an a.B[][].
std::string without_length(std::string_view class_name) {
  const std::size_t open = class_name.find('[');
  const std::size_t close = class_name.find(']', open);
  if (close == std::string_view::npos) return std::string(class_name);
  return std::string(class_name.substr(0, open + 1)).append(class_name.substr(close));
}

}  // namespace

Facts::Facts() : heap_(std::make_unique<FactHeap>()) {}

Facts::Node Facts::unknown_object() {
  if (objects_.size() == limits::kMatObjects) {
    throw InputError(source_.file, fmt::format("the exports describe more than {} objects, which is the limit; "
                                               "give the hprof instead",
                                               limits::kMatObjects));
  }
  objects_.push_back({.same_as = objects_.size(), .source = source_});
  return objects_.size() - 1;
}

Facts::Node Facts::object(const ObjectLabel& label) {
  const auto [entry, added] = by_address_.emplace(label.address, objects_.size());
  if (added) objects_[unknown_object()].address = label.address;
  if (label.class_name.empty()) return entry->second;

  Object& known = at(entry->second);
  const HeapClass* type = &heap_->class_named(label.is_class ? "java.lang.Class" : without_length(label.class_name));
  if (known.type != nullptr && known.type != type) contradict(known, "class of");
  known.type = type;
  return entry->second;
}

Facts::Node Facts::follow(Node owner, std::string_view field) {
  if (const auto known = known_field(owner, field)) return *known;
  const Node added = unknown_object();
  at(owner).fields.emplace(field, added);
  return added;
}

std::optional<Facts::Node> Facts::known_object(ObjectId address) const {
  const auto found = by_address_.find(address);
  return found == by_address_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Facts::Node> Facts::known_field(Node owner, std::string_view field) const {
  const auto& fields = at(owner).fields;
  const auto found = fields.find(field);
  return found == fields.end() ? std::nullopt : std::optional(found->second);
}

bool Facts::has_integer(Node owner, std::string_view field) const { return at(owner).integers.contains(field); }

Facts::Node Facts::resolve(Node node) const {
  while (objects_[node].same_as != node) node = objects_[node].same_as;
  return node;
}

void Facts::identify(Node a, Node b) {
  std::vector<std::pair<Node, Node>> pending = {{a, b}};
  while (!pending.empty()) {
    Node kept = resolve(pending.back().first);
    Node dropped = resolve(pending.back().second);
    pending.pop_back();
    // Keeping the one with an address, or else the older, keeps the chains of `same_as` short.
    if (std::pair(objects_[dropped].address == 0, dropped) < std::pair(objects_[kept].address == 0, kept)) {
      std::swap(kept, dropped);
    }
    if (kept != dropped) merge(kept, dropped, pending);
  }
}

void Facts::merge(Node kept, Node dropped, std::vector<std::pair<Node, Node>>& pending) {
  if (objects_[dropped].address != 0) contradict(objects_[std::min(kept, dropped)], "references to");
  Object old = std::exchange(objects_[dropped], {.same_as = kept});
  Object& into = objects_[kept];
  into.fields.merge(old.fields);
  for (const auto& [name, value] : old.fields) pending.emplace_back(into.fields.at(name), value);
  for (const auto& [name, value] : old.integers) set_integer(kept, name, value);
  into.corrections.merge(old.corrections);
  into.elements.merge(old.elements);
  into.locals.merge(old.locals);
  into.is_thread = into.is_thread || old.is_thread;
  if (!into.text) into.text = std::move(old.text);
}

void Facts::contradict(const Object& object, std::string_view what) const {
  const std::string subject = object.address != 0 ? fmt::format("{:#x}", object.address) : "an object";
  throw InputError(fmt::format("{}:{}", source_.file, source_.line),
                   fmt::format("disagrees with {}:{} on the {} {}; export all files from the same heap dump",
                               object.source.file, object.source.line, what, subject));
}

void Facts::add_loose_field(Node owner, std::string_view field, Node value) {
  const Node known = follow(owner, field);
  if (at(known).address == 0 || at(known).address == at(value).address) {
    identify(known, value);
  } else {
    add_element(owner, value);
  }
}

Facts::Node Facts::entry(Node key, Node value) {
  const auto [found, added] = entries_.emplace(std::pair(key, value), objects_.size());
  if (added) objects_[unknown_object()].fields = {{"key", key}, {"value", value}};
  return found->second;
}

void Facts::set_integer(Node owner, std::string_view field, std::int64_t value) {
  if (at(owner).integers.emplace(field, value).first->second != value)
    contradict(at(owner), fmt::format("{} of", field));
}

void Facts::set_text(Node string, std::string_view text) {
  Object& known = at(string);
  std::string plain = unescape(text);
  if (known.text && *known.text != plain) contradict(known, "text of");
  known.text = std::move(plain);
}

void Facts::add_local(Node thread, Node local, int frame) {
  add_thread(thread);
  at(thread).locals.emplace(frame, local);
}

void Facts::set_stack(Node thread, Stack stack) {
  if (stack.size() > at(thread).stack.size()) at(thread).stack = heap_->keep(stack);
}

void Facts::apply_suggested_names() {
  for (Node node = 0; node < objects_.size(); ++node) {
    const Object& thread = objects_[node];
    if (!thread.is_thread || !thread.suggested_name) continue;
    Object& name = at(follow(node, "name"));
    if (!name.text) name.text = thread.suggested_name;
  }
}

// A name that several threads bear tells none of them apart, so the rows that give only that name stay separate.
void Facts::join_threads_by_name() {
  struct Namesakes {
    std::vector<Node> addressed;
    std::vector<Node> others;
  };
  std::map<std::string, Namesakes> by_name;
  for (Node node = 0; node < objects_.size(); ++node) {
    const auto name = objects_[node].is_thread ? known_field(node, "name") : std::nullopt;
    if (!name || !at(*name).text) continue;
    Namesakes& namesakes = by_name[*at(*name).text];
    (objects_[node].address != 0 ? namesakes.addressed : namesakes.others).push_back(node);
  }
  std::size_t moved = 0;
  for (const auto& [name, namesakes] : by_name) {
    const std::vector<Node>& twins = namesakes.addressed;
    if (twins.size() == 2 && objects_[twins[0]].source.file != objects_[twins[1]].source.file &&
        ++moved > by_name.size() / 2) {
      source_ = objects_[twins[1]].source;
      contradict(objects_[twins[0]], "address of the thread at");
    }
    if (namesakes.addressed.size() > 1) continue;
    const Node first = namesakes.addressed.empty() ? namesakes.others[0] : namesakes.addressed[0];
    for (const Node other : namesakes.others) identify(first, other);
  }
}

void Facts::apply_dominators() {
  for (Node node = 0; node < objects_.size(); ++node) {
    const auto link = objects_[node].fields.extract(std::string(kDominator));
    if (link.empty()) continue;
    if (is_thread(link.mapped())) {
      add_local(link.mapped(), node, -1);
    } else {
      add_element(link.mapped(), node);
    }
  }
}

void Facts::emit(const Object& object, ObjectId id, const std::vector<ObjectId>& ids) {
  ObjectFacts& facts = heap_->object(id);
  facts.type = object.type;
  facts.text = object.text;
  for (const auto& [name, value] : object.fields) {
    facts.fields.emplace_back(heap_->keep(name), Value::reference(ids[resolve(value)]));
  }
  for (const auto& [name, value] : object.integers) facts.fields.emplace_back(heap_->keep(name), Value::integer(value));
  for (const auto& [name, value] : object.corrections) heap_->set_field(id, name, Value::integer(value));
  for (const Node element : object.elements) facts.elements.push_back(ids[resolve(element)]);
  if (!object.is_thread) return;

  HeapThread& thread = heap_->thread(id);
  thread.stack = object.stack;
  std::set<ObjectId> in_frames;
  for (const auto& [frame, local] : object.locals) {
    if (frame >= 0) in_frames.insert(ids[resolve(local)]);
  }
  for (const auto& [frame, local] : object.locals) {
    const ObjectId held = ids[resolve(local)];
    if (frame >= 0 || !in_frames.contains(held)) thread.locals.push_back({held, frame});
  }
}

std::unique_ptr<FactHeap> Facts::finish() {
  apply_suggested_names();
  join_threads_by_name();
  apply_dominators();
  std::vector<ObjectId> ids(objects_.size());
  for (Node node = 0; node < objects_.size(); ++node) {
    if (objects_[node].same_as != node) continue;
    ids[node] = objects_[node].address != 0 ? objects_[node].address : heap_->make_up_id();
  }
  for (Node node = 0; node < objects_.size(); ++node) {
    if (ids[node] != 0) emit(objects_[node], ids[node], ids);
  }
  return std::move(heap_);
}

}  // namespace dumpsleuth::mat
