#include <fmt/core.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "parsers/heap_json/heap_json.h"
#include "parsers/heap_json/memory_json.h"

namespace dumpsleuth {
namespace {

using nlohmann::json;

std::string compact(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

std::string name_of_id(ObjectId id) {
  return is_address(id) ? fmt::format("{:#x}", id) : fmt::format("#{}", id - kFirstMadeUpId);
}

// One line for each class, stack, thread and object, so that grep and diff are of use.
class HeapJsonWriter {
 public:
  explicit HeapJsonWriter(const FactHeap& heap) : heap_(heap) {
    std::unordered_map<std::string_view, int> uses;
    for (const HeapClass* type : heap.classes()) {
      const int use = ++uses[type->name];
      const bool is_plain = use == 1 && type->name.find('#') == std::string::npos;
      class_keys_.push_back(is_plain ? type->name : fmt::format("{}#{}", type->name, use));
    }
  }

  std::string write() && {
    const HeapSource& source = heap_.source();
    out_ = fmt::format("{{\n\"format\": \"{}\",\n\"version\": {}", kHeapJsonFormat, kHeapJsonVersion);
    if (source.time_ms) out_ += fmt::format(",\n\"time_ms\": {}", *source.time_ms);
    out_ += ",\n\"complete\": " +
            compact({{"threads", source.threads_complete}, {"objects_with_fields", heap_.complete_searches()}});
    if (!source.losses.empty()) out_ += ",\n\"losses\": " + compact(source.losses);
    if (const MemoryAccount* account = heap_.contents()->stored_account())
      out_ += ",\n\"memory\": " + write_memory_json(*account);
    write_classes();
    write_threads();
    write_objects();
    return std::move(out_) + "\n}\n";
  }

 private:
  void open(std::string_view key, char bracket) { out_ += fmt::format(",\n\"{}\": {}", key, bracket); }
  void add(const std::string& line) {
    if (out_.back() != '{' && out_.back() != '[') out_ += ',';
    out_.append("\n ").append(line);
  }
  void add(const std::string& key, const json& value) { add(compact(key) + ": " + compact(value)); }

  json value_of(const Value& value) {
    if (value.kind == Value::Kind::Integer) return static_cast<std::int64_t>(value.bits);
    if (value.kind == Value::Kind::Real) return std::bit_cast<double>(value.bits);
    if (value.bits == 0) return nullptr;
    const std::optional<std::string> text = heap_.text(value.bits);
    return text ? json{{"text", *text}} : json(name_of_id(value.bits));
  }

  void write_classes() {
    std::vector<json> classes(class_keys_.size(), json::object());
    for (const auto& [key, value] : heap_.statics())
      classes[key.first]["statics"][std::string(key.second)] = value_of(value);
    open("classes", '{');
    for (const HeapClass* type : heap_.classes()) {
      json& entry = classes[type->index];
      if (is_address(type->id)) entry["address"] = name_of_id(type->id);
      if (type->super != nullptr) entry["super"] = class_keys_[type->super->index];
      if (type->layout_known) entry["fields"] = type->fields;
      add(class_keys_[type->index], entry);
    }
    out_ += "\n}";
  }

  void write_threads() {
    std::unordered_map<const Frame*, std::size_t> stacks;
    open("stacks", '[');
    for (const HeapThread& thread : heap_.threads()) {
      if (thread.stack.empty() || !stacks.emplace(thread.stack.data(), stacks.size()).second) continue;
      json frames = json::array();
      for (const Frame& frame : thread.stack)
        frames.push_back({frame.class_name, frame.method, frame.file, frame.line});
      add(compact(frames));
    }
    out_ += "\n]";
    open("threads", '[');
    for (const HeapThread& thread : heap_.threads()) {
      json entry{{"object", name_of_id(thread.object)}};
      if (!thread.stack.empty()) entry["stack"] = stacks.at(thread.stack.data());
      for (const Local& local : thread.locals) entry["locals"].push_back({local.frame, name_of_id(local.object)});
      add(compact(entry));
    }
    out_ += "\n]";
  }

  void write_objects() {
    std::unordered_set<ObjectId> elements;
    for (const auto& [id, facts] : heap_.objects()) elements.insert(facts.elements.begin(), facts.elements.end());
    open("objects", '{');
    for (const auto& [id, facts] : heap_.objects()) {
      // A field has its text in place.
      if (facts.text && !elements.contains(id)) continue;
      json entry = json::object();
      if (facts.type != nullptr) entry["class"] = class_keys_[facts.type->index];
      for (const auto& [name, value] : facts.fields) {
        const bool is_stated = value.kind != Value::Kind::Unknown && value.kind != Value::Kind::Absent;
        if (is_stated) entry["fields"][std::string(name)] = value_of(value);
      }
      for (const ObjectId element : facts.elements) entry["elements"].push_back(name_of_id(element));
      if (facts.text) entry["text"] = *facts.text;
      if (facts.references_complete) entry["all_references"] = true;
      if (facts.referrers_complete) entry["all_referrers"] = true;
      add(name_of_id(id), entry);
    }
    out_ += "\n}";
  }

  const FactHeap& heap_;
  std::vector<std::string> class_keys_;  // By class index. Two loaders may define one name.
  std::string out_;
};

}  // namespace

std::string write_heap_json(const FactHeap& heap) { return HeapJsonWriter(heap).write(); }

}  // namespace dumpsleuth
