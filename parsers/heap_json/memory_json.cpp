#include "parsers/heap_json/memory_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

// Each struct lists its members once, for both directions.
namespace dumpsleuth {
namespace memory_json {
namespace {

using Tree = nlohmann::ordered_json;

constexpr std::int64_t kMostInAccount = std::int64_t{1} << 53;

// An address, which is written as in the rest of heap.json.
struct Address {
  ObjectId& id;
};
struct Addresses {
  std::vector<ObjectId>& ids;
};

constexpr auto words_for(Keeper::Kind) { return std::array{"static", "field", "thread-local", "local", "root"}; }
constexpr auto words_for(MemoryKind) {
  return std::array{"unknown", "heap", "array-size", "direct", "classes", "threads"};
}
constexpr auto words_for(MemoryOwner::Use) {
  return std::array{"collection", "buffer", "listeners", "sessions", "tasks", "queue", "unsent-writes"};
}

void members(Keeper& it, auto&& member) {
  member("kind", it.kind);
  member("class", it.class_name);
  member("member", it.member);
}

void members(ClassShare& it, auto&& member) {
  member("class", it.name);
  member("objects", it.objects);
  member("bytes", it.bytes);
}

void members(KeepingStep& it, auto&& member) {
  member("via", it.via);
  member("class", it.class_name);
  member("is_class", it.is_class);
}

void members(ThreadFrame& it, auto&& member) {
  member("thread", Address{it.thread});
  member("frame", it.frame);
}

void members(MemoryOwner& it, auto&& member) {
  member("keeper", it.keeper);
  member("inside", it.inside);
  member("in_entries", it.in_entries);
  member("shared_with", it.shared_with);
  member("is_applications", it.is_applications);
  member("use", it.use);
  member("container", it.container);
  member("address", Address{it.address});
  member("containers", it.containers);
  member("entries", it.entries);
  member("limit", it.limit);
  member("objects", it.objects);
  member("bytes", it.bytes);
  member("native_bytes", it.native_bytes);
  member("entry_classes", it.entry_classes);
  member("contents", it.contents);
  member("path", it.path);
  member("threads", Addresses{it.threads});
  member("used_at", it.used_at);
}

void members(LoaderPile& it, auto&& member) {
  member("class", it.loader_class);
  member("stopped", it.are_stopped);
  member("loaders", it.loaders);
  member("classes", it.classes);
  member("pin", it.pin);
}

void members(MemoryAccount& it, auto&& member) {
  member("used_bytes", it.gauges.used_bytes);
  member("max_bytes", it.gauges.max_bytes);
  member("estimated_max_bytes", it.estimated_max_bytes);
  member("direct_bytes", it.gauges.direct_bytes);
  member("max_direct_bytes", it.gauges.max_direct_bytes);
  member("finalizer_queue", it.gauges.finalizer_queue);
  member("stopped_loaders", it.gauges.stopped_loaders);
  member("earlier_error", it.gauges.earlier_error);
  member("live_objects", it.live_objects);
  member("live_bytes", it.live_bytes);
  member("live_native_bytes", it.live_native_bytes);
  member("soft_bytes", it.soft_bytes);
  member("finalizable_bytes", it.finalizable_bytes);
  member("finalizable", it.finalizable);
  member("error_at", it.error_at);
  member("owners", it.owners);
  member("loaders", it.loaders);
}

template <typename T>
concept Listed = requires(T& items) {
  items.emplace_back();
};
template <typename T>
concept Optional = requires(T& item) {
  item.has_value();
};

// Null for what is left out.
template <typename T>
Tree written(T& value) {
  if constexpr (std::is_same_v<T, Address>) {
    return is_address(value.id) ? Tree(fmt::format("{:#x}", value.id)) : Tree();
  } else if constexpr (std::is_same_v<T, Addresses>) {
    Tree list = Tree::array();
    for (const ObjectId id : value.ids) list.push_back(fmt::format("{:#x}", id));
    return list;
  } else if constexpr (std::is_enum_v<T>) {
    return words_for(value)[static_cast<std::size_t>(value)];
  } else if constexpr (std::is_same_v<T, std::uint64_t>) {
    return std::min<std::uint64_t>(value, kMostInAccount);
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (Optional<T>) {
    return value ? written(*value) : Tree();
  } else if constexpr (Listed<T>) {
    Tree list = Tree::array();
    for (auto& item : value) list.push_back(written(item));
    return list;
  } else {
    Tree object = Tree::object();
    members(value, [&](const char* key, auto&& member) {
      if (Tree tree = written(member); !tree.is_null()) object[key] = std::move(tree);
    });
    return object;
  }
}

template <typename T>
void read(const heap_json::Item& item, T&& value) {
  using Plain = std::remove_reference_t<T>;
  if constexpr (std::is_same_v<Plain, Address>) {
    const std::string_view text = item.text();
    const char* end = text.data() + text.size();
    item.require(text.starts_with("0x") && std::from_chars(text.data() + 2, end, value.id, 16).ptr == end,
                 "an address");
  } else if constexpr (std::is_same_v<Plain, Addresses>) {
    item.each_element([&](const heap_json::Item& element) { read(element, Address{value.ids.emplace_back()}); });
  } else if constexpr (std::is_enum_v<Plain>) {
    const auto words = words_for(value);
    const auto word = std::find(words.begin(), words.end(), item.text());
    item.require(word != words.end(), fmt::format("a word such as \"{}\"", words[1]));
    value = static_cast<Plain>(word - words.begin());
  } else if constexpr (std::is_same_v<Plain, std::string>) {
    value = item.text();
  } else if constexpr (std::is_same_v<Plain, bool>) {
    value = item.boolean();
  } else if constexpr (std::is_same_v<Plain, int>) {
    value = item.small_integer();
  } else if constexpr (std::is_arithmetic_v<Plain>) {
    // Small enough that sums and percentages cannot overflow.
    item.require(item.integer() >= 0 && item.integer() <= kMostInAccount, "a count");
    value = item.integer();
  } else if constexpr (Optional<Plain>) {
    read(item, value.emplace());
  } else if constexpr (Listed<Plain>) {
    item.each_element([&](const heap_json::Item& element) { read(element, value.emplace_back()); });
  } else {
    item.each_member([&](const heap_json::Item& given) {
      bool is_known = false;
      members(value, [&](std::string_view key, auto&& member) {
        if (key == given.key()) read(given, member);
        is_known = is_known || key == given.key();
      });
      if (!is_known) given.fail("unknown key");
    });
  }
}

std::string text_of(auto value) { return written(value).dump(-1, ' ', false, Tree::error_handler_t::replace); }

}  // namespace
}  // namespace memory_json

std::string write_memory_json(const MemoryAccount& account) { return memory_json::text_of(account); }
std::string write_memory_json(const MemoryOwner& owner) { return memory_json::text_of(owner); }
std::string write_memory_json(const Keeper& keeper) { return memory_json::text_of(keeper); }
std::string write_memory_json(const std::vector<KeepingStep>& path) { return memory_json::text_of(path); }

MemoryAccount read_memory_json(const heap_json::Item& item) {
  MemoryAccount account;
  memory_json::read(item, account);
  return account;
}

}  // namespace dumpsleuth
