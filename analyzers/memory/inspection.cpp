#include "analyzers/memory/inspection.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "analyzers/java/collections.h"
#include "analyzers/java/frames.h"
#include "analyzers/memory/scalars.h"
#include "analyzers/memory/secret_values.h"

namespace dumpsleuth {
namespace {

using Kind = ValueView::Kind;

// Buffers hold whatever passed through them, passwords included, with no name to tell by.
bool is_buffer(std::string_view class_name) { return class_name == "byte[]" || class_name == "char[]"; }

class Inspector {
 public:
  Inspector(const Heap& heap, const InspectionOptions& options) : heap_(heap), options_(options) {}

  std::vector<InspectedObject> inspect(std::span<const ObjectId> objects) {
    for (const HeapThread& thread : heap_.threads()) threads_.emplace(thread.object, &thread);
    std::vector<InspectedObject> found;
    for (const ObjectId id : objects) {
      opened_at_.clear();
      InspectedObject& inspected = found.emplace_back();
      inspected.value = view_object({heap_, id}, options_.depth, true);
      if (const auto details = heap_.contents()->details(id, 0)) inspected.shallow_bytes = details->shallow_bytes;
      if (threads_.contains(id)) inspected.frames = view_frames(*threads_[id]);
    }
    return found;
  }

 private:
  std::vector<FrameView> view_frames(const HeapThread& thread) {
    std::vector<FrameView> frames;
    for (const Frame& frame : thread.stack) frames.push_back({to_string(frame)});
    frames.emplace_back();
    std::set<std::pair<int, ObjectId>> listed;
    for (const Local& local : thread.locals) {
      FrameView& frame = frames[std::min(static_cast<std::size_t>(local.frame), frames.size() - 1)];
      if (!listed.emplace(local.frame, local.object).second) continue;  // A variable may be on the operand stack too.
      frame.locals.push_back(view_object({heap_, local.object}, options_.depth - 1));
    }
    if (frames.back().locals.empty()) frames.pop_back();
    return frames;
  }

  ValueView view_member(const Member& member, bool is_secret, std::size_t depth) {
    ValueView view;
    if (member.value == Value::reference(0)) {
      view.kind = Kind::Null;
    } else if (is_secret && !options_.show_secrets && member.notation != Notation::Boolean) {
      view.kind = Kind::Masked;
    } else if (member.value.kind == Value::Kind::Reference) {
      view = view_object({heap_, member.value}, depth);
    } else {
      view.scalar = scalar_of(member);
      if (view.scalar.index() != 0) view.kind = Kind::Primitive;
    }
    view.name = member.name;
    return view;
  }

  ValueView view_object(const JavaObject& object, std::size_t depth, bool is_subject = false) {
    ValueView view{.kind = Kind::Object,
                   .scalar = scalar_of(object, options_.show_secrets),
                   .object = label_of(heap_, object.id())};
    const bool is_value = view.scalar.index() != 0;
    const bool is_hidden = is_buffer(object.class_name()) && !options_.show_secrets;
    if ((is_value && !is_subject) || is_hidden || !opens(object.id(), depth)) depth = 0;

    const std::optional<ObjectDetails> details = heap_.contents()->details(object.id(), depth > 0 ? options_.most : 0);
    if (!details) return view;
    view.size = details->length;
    const bool is_collection = is_jdk_collection(object.type());
    if (is_collection) view.size = stated_size(object);
    if (depth == 0) return view;

    // Whoever asks for a collection itself may be after its lock or its table.
    if (is_subject) add_members(object, *details, is_collection ? 0 : depth - 1, view);
    const bool has_items = is_collection && add_items(object, depth - 1, view);
    if (!is_subject && !has_items) add_members(object, *details, depth - 1, view);
    return view;
  }

  // Each object is opened once, unless it is met again with more depth to spare.
  bool opens(ObjectId object, std::size_t depth) {
    if (depth == 0) return false;
    std::size_t& deepest = opened_at_[object];
    return std::exchange(deepest, std::max(deepest, depth)) < depth;
  }

  void add_members(const JavaObject& object, const ObjectDetails& details, std::size_t depth, ValueView& view) {
    JavaObject previous;
    std::size_t elements = 0;
    for (const Member& member : details.members) {
      if (member.name.starts_with('<')) continue;  // The JVM's own, such as <resolved_references>.
      if (!member.name.empty()) {
        view.members.push_back(view_member(member, is_secret_field(object, member.name), depth));
        continue;
      }
      view.members.push_back(view_member(member, announces_a_secret(previous), depth));
      view.members.back().name = link_name(heap_, {.index = static_cast<std::uint32_t>(elements++)});
      previous = {heap_, member.value};
    }
    view.has_more = elements < details.length.value_or(0);
  }

  // Returns false when the collection's layout is not understood.
  bool add_items(const JavaObject& collection, std::size_t depth, ValueView& view) {
    const std::size_t before = view.members.size();
    bool is_complete = false;
    if (is_jdk_map(collection.type())) {
      const Listing<MapEntry> entries = entries_of(collection["map"] ? collection["map"] : collection, options_.most);
      for (const MapEntry& entry : entries.items) {
        view.members.push_back(view_member({.value = entry.value.value()}, announces_a_secret(entry.key), depth));
        view.members.back().key.push_back(view_member({.value = entry.key.value()}, false, 0));
      }
      is_complete = entries.complete;
    } else {
      const Listing<JavaObject> elements = elements_of(collection, options_.most);
      JavaObject previous;
      for (const JavaObject& element : elements.items) {
        view.members.push_back(view_member({.value = element.value()}, announces_a_secret(previous), depth));
        previous = element;
      }
      is_complete = elements.complete;
    }
    const std::size_t added = view.members.size() - before;
    if (!is_complete && added == 0) return false;
    if (is_complete && !view.size) view.size = added;
    view.has_more = !is_complete;
    return true;
  }

  const Heap& heap_;
  const InspectionOptions& options_;
  std::unordered_map<ObjectId, const HeapThread*> threads_;
  std::unordered_map<ObjectId, std::size_t> opened_at_;
};

// Finds the strings that have no key or telling name to be judged by, as the subject, a local or an element has none.
void collect_nameless_texts(ValueView& view, std::vector<ValueView*>& found) {
  const std::string_view name = view.name;
  const bool is_nameless = name.empty() || name.starts_with('[') || name.starts_with("arg$") || name == "value" ||
                           name == "item" || name == "element" || name == "e0" || name == "e1";
  if (is_nameless && view.key.empty() && std::holds_alternative<ValueView::Text>(view.scalar)) {
    found.push_back(&view);
    return;
  }
  for (ValueView& member : view.members) collect_nameless_texts(member, found);
}

void mask_nameless_secrets(const Heap& heap, std::vector<InspectedObject>& objects) {
  std::vector<ValueView*> texts;
  for (InspectedObject& object : objects) {
    collect_nameless_texts(object.value, texts);
    for (FrameView& frame : object.frames) {
      for (ValueView& local : frame.locals) collect_nameless_texts(local, texts);
    }
  }
  std::vector<ObjectId> ids;
  ids.reserve(texts.size());
  for (const ValueView* text : texts) ids.push_back(text->object.id);
  const std::unordered_set<ObjectId> secrets = kept_as_secrets(heap, ids);
  for (ValueView* text : texts) {
    if (secrets.contains(text->object.id)) *text = {.name = text->name, .kind = Kind::Masked};
  }
}

}  // namespace

std::vector<InspectedObject> inspect(const Heap& heap, const Target& target, const InspectionOptions& options) {
  std::vector<ObjectId> objects;
  objects.reserve(target.classes.size() + target.objects.size());
  for (const HeapClass* type : target.classes) objects.push_back(type->id);
  objects.insert(objects.end(), target.objects.begin(), target.objects.end());
  std::vector<InspectedObject> found = Inspector(heap, options).inspect(objects);
  if (!options.show_secrets) mask_nameless_secrets(heap, found);
  return found;
}

}  // namespace dumpsleuth
