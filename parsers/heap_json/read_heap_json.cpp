#include <fmt/core.h>

#include <charconv>
#include <unordered_set>

#include "parsers/heap_json/heap_json.h"
#include "parsers/heap_json/json_item.h"
#include "parsers/heap_json/memory_json.h"
#include "parsers/limits.h"

namespace dumpsleuth {
namespace {

using heap_json::Item;
using heap_json::Token;

class HeapJsonReader {
 public:
  explicit HeapJsonReader(FactHeap& heap) : heap_(heap) {}

  void read(const Item& root) {
    const Item version = root.member("version");
    if (version.integer() != kHeapJsonVersion) {
      version.fail(fmt::format("this dumpsleuth reads version {} of heap.json; use a newer one", kHeapJsonVersion));
    }
    root.allow_only({"$schema", "format", "version", "time_ms", "complete", "losses", "memory", "classes", "stacks",
                     "threads", "objects"});
    read_coverage(root);
    root.if_present("memory", [&](const Item& memory) { heap_.set_account(read_memory_json(memory)); });
    root.if_present("classes", [&](const Item& classes) { read_classes(classes); });
    root.if_present("stacks", [&](const Item& stacks) { stacks.each_element([&](const Item& s) { read_stack(s); }); });
    root.if_present("threads", [&](const Item& all) { all.each_element([&](const Item& t) { read_thread(t); }); });
    root.member("objects").each_member([&](const Item& object) { read_object(object); });
  }

 private:
  void read_coverage(const Item& root) {
    HeapSource& source = heap_.edit_source();
    root.if_present("time_ms", [&](const Item& time) { source.time_ms = time.integer(); });
    root.if_present("losses", [&](const Item& losses) {
      losses.each_element([&](const Item& loss) { source.losses.emplace_back(loss.text()); });
    });
    root.if_present("complete", [&](const Item& complete) {
      complete.allow_only({"threads", "objects_with_fields"});
      complete.if_present("threads", [&](const Item& threads) { source.threads_complete = threads.boolean(); });
      complete.if_present("objects_with_fields", [&](const Item& searches) {
        searches.each_element([&](const Item& search) {
          std::vector<std::string> fields;
          search.each_element([&](const Item& field) { fields.emplace_back(field.text()); });
          heap_.mark_search_complete(std::move(fields));
        });
      });
    });
  }

  // An address, or any other text as a label.
  ObjectId id_of(std::string_view name, const Item& where) {
    if (!name.starts_with("0x")) {
      const auto [entry, is_new] = labels_.try_emplace(name);
      return is_new ? entry->second = heap_.make_up_id() : entry->second;
    }
    ObjectId id = 0;
    const auto [end, error] = std::from_chars(name.data() + 2, name.data() + name.size(), id, 16);
    where.require(error == std::errc() && end == name.data() + name.size() && is_address(id),
                  "an address such as 0x7c0012f8");
    return id;
  }
  ObjectId id_of(const Item& item) { return id_of(item.text(), item); }

  // Few names recur often, and the heap's own table is slow to search.
  std::string_view field_name(std::string_view name) {
    const auto known = field_names_.find(name);
    return known != field_names_.end() ? *known : *field_names_.insert(heap_.keep(name)).first;
  }

  HeapClass& class_of(std::string_view key) {
    const auto [entry, is_new] = classes_.try_emplace(key);
    if (is_new) entry->second = &heap_.add_class(key.substr(0, key.rfind('#')), 0);
    return *entry->second;
  }

  void read_classes(const Item& classes) {
    classes.each_member([&](const Item& item) {
      item.allow_only({"address", "super", "fields", "statics"});
      HeapClass& type = class_of(item.key());
      item.if_present("address", [&](const Item& address) { type.id = id_of(address); });
      item.if_present("super", [&](const Item& super) { type.super = &class_of(super.text()); });
      item.if_present("fields", [&](const Item& fields) {
        type.layout_known = true;
        fields.each_element([&](const Item& field) { type.fields.push_back(field_name(field.text())); });
      });
      item.if_present("statics", [&](const Item& statics) {
        statics.each_member([&](const Item& field) { heap_.set_static(type, field.key(), value_of(field)); });
      });
    });
    classes.each_member([&](const Item& item) {
      std::size_t depth = 0;
      for (const HeapClass* type = &class_of(item.key()); type != nullptr; type = type->super) {
        if (++depth > limits::kClassDepth) {
          item.fail(fmt::format("the superclasses form a cycle, or pass the limit of {}", limits::kClassDepth));
        }
      }
    });
  }

  Value value_of(const Item& item) {
    switch (item.token().kind) {
      case Token::Kind::Null:
        return Value::reference(0);
      case Token::Kind::Boolean:
      case Token::Kind::Integer:
        return {Value::Kind::Integer, item.token().bits};
      case Token::Kind::Real:
        return {Value::Kind::Real, item.token().bits};
      case Token::Kind::String:
        return Value::reference(id_of(item));
      default:
        return Value::reference(heap_.add_text(std::string(item.member("text").text())));
    }
  }

  void read_stack(const Item& stack) {
    std::vector<Frame> frames;
    stack.each_element([&](const Item& frame) {
      frames.push_back({frame.element(0, 4).text(), frame.element(1, 4).text(), frame.element(2, 4).text(),
                        frame.element(3, 4).small_integer()});
    });
    stacks_.push_back(heap_.keep(frames));
  }

  void read_thread(const Item& item) {
    item.allow_only({"object", "stack", "locals"});
    HeapThread& thread = heap_.thread(id_of(item.member("object")));
    item.if_present("stack", [&](const Item& stack) {
      stack.require(stack.integer() >= 0 && stack.integer() < std::ssize(stacks_), "an index into \"stacks\"");
      thread.stack = stacks_[stack.integer()];
    });
    item.if_present("locals", [&](const Item& locals) {
      locals.each_element([&](const Item& local) {
        thread.locals.push_back({id_of(local.element(1, 2)), local.element(0, 2).small_integer()});
      });
    });
  }

  void read_object(const Item& item) {
    item.allow_only({"class", "fields", "elements", "text", "all_references", "all_referrers"});
    ObjectFacts& facts = heap_.object(id_of(item.key(), item));
    item.if_present("class", [&](const Item& type) { facts.type = &class_of(type.text()); });
    item.if_present("fields", [&](const Item& fields) {
      fields.each_member(
          [&](const Item& field) { facts.fields.emplace_back(field_name(field.key()), value_of(field)); });
    });
    item.if_present("elements", [&](const Item& elements) {
      elements.each_element([&](const Item& element) { facts.elements.push_back(id_of(element)); });
    });
    item.if_present("text", [&](const Item& text) { facts.text = text.text(); });
    item.if_present("all_references", [&](const Item& flag) { facts.references_complete = flag.boolean(); });
    item.if_present("all_referrers", [&](const Item& flag) { facts.referrers_complete = flag.boolean(); });
  }

  FactHeap& heap_;
  std::unordered_map<std::string_view, ObjectId> labels_;
  std::unordered_map<std::string_view, HeapClass*> classes_;
  std::unordered_set<std::string_view> field_names_;
  std::vector<Stack> stacks_;
};

}  // namespace

bool is_heap_json(std::string_view text) {
  // Written first, but a tool that reorders keys moves it anywhere. JSON thread dumps can be too large to search.
  constexpr std::size_t kHead = 4096;
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  const bool is_candidate = start != std::string_view::npos && text[start] == '{' &&
                            text.substr(0, kHead).find("\"threadDump\"") == std::string_view::npos;
  return text.substr(0, is_candidate ? text.size() : kHead).find(fmt::format("\"{}\"", kHeapJsonFormat)) !=
         std::string_view::npos;
}

std::unique_ptr<FactHeap> read_heap_json(const std::string& file_name, std::string_view text) {
  const heap_json::Tokens tokens(file_name, text);
  auto heap = std::make_unique<FactHeap>();
  heap->edit_source() = {.file = file_name, .format = "heap.json"};
  HeapJsonReader(*heap).read(Item(tokens.root(), file_name));
  return heap;
}

}  // namespace dumpsleuth
