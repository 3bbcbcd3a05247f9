#include "parsers/heap_json/memory_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

#include "parsers/json_members.h"

namespace dumpsleuth {
namespace memory_json {
namespace {

constexpr std::int64_t kMostInAccount = std::int64_t{1} << 53;

// An ObjectId or a list of them, which is written as in the rest of heap.json.
template <typename Ids>
struct Address {
  explicit Address(Ids& member) : ids(member) {}
  Ids& ids;
};

struct Form {
  using Tree = nlohmann::ordered_json;

  static Tree written(std::same_as<std::uint64_t> auto count) { return std::min<std::uint64_t>(count, kMostInAccount); }
  static Tree written(Address<const ObjectId> one) {
    return is_address(one.ids) ? Tree(fmt::format("{:#x}", one.ids)) : Tree();
  }
  static Tree written(Address<const std::vector<ObjectId>> all) {
    Tree list = Tree::array();
    for (const ObjectId id : all.ids) list.push_back(fmt::format("{:#x}", id));
    return list;
  }

  static constexpr auto words_for(Keeper::Kind) {
    return std::array{"static", "field", "thread-local", "local", "root"};
  }
  static constexpr auto words_for(MemoryKind) {
    return std::array{"unknown", "heap", "array-size", "direct", "classes", "threads"};
  }
  static constexpr auto words_for(MemoryOwner::Use) {
    return std::array{"collection", "buffer", "listeners", "sessions", "tasks", "queue", "unsent-writes"};
  }

  static void members(Is<Keeper> auto& it, auto&& member) {
    member("kind", it.kind);
    member("class", it.class_name);
    member("member", it.member);
  }

  static void members(Is<ClassShare> auto& it, auto&& member) {
    member("class", it.name);
    member("objects", it.objects);
    member("bytes", it.bytes);
  }

  static void members(Is<KeepingStep> auto& it, auto&& member) {
    member("via", it.via);
    member("class", it.class_name);
    member("is_class", it.is_class);
  }

  static void members(Is<ThreadFrame> auto& it, auto&& member) {
    member("thread", Address(it.thread));
    member("frame", it.frame);
  }

  static void members(Is<MemoryOwner> auto& it, auto&& member) {
    member("keeper", it.keeper);
    member("inside", it.inside);
    member("in_entries", it.in_entries);
    member("shared_with", it.shared_with);
    member("is_applications", it.is_applications);
    member("use", it.use);
    member("container", it.container);
    member("address", Address(it.address));
    member("containers", it.containers);
    member("entries", it.entries);
    member("limit", it.limit);
    member("objects", it.objects);
    member("bytes", it.bytes);
    member("native_bytes", it.native_bytes);
    member("entry_classes", it.entry_classes);
    member("contents", it.contents);
    member("path", it.path);
    member("threads", Address(it.threads));
    member("used_at", it.used_at);
  }

  static void members(Is<LoaderPile> auto& it, auto&& member) {
    member("class", it.loader_class);
    member("stopped", it.are_stopped);
    member("loaders", it.loaders);
    member("classes", it.classes);
    member("pin", it.pin);
  }

  static void members(Is<MemoryAccount> auto& it, auto&& member) {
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
};

template <typename T>
void read(const heap_json::Item& item, T&& value) {
  using Plain = std::remove_reference_t<T>;
  if constexpr (std::is_same_v<Plain, Address<ObjectId>>) {
    const std::string_view text = item.text();
    const char* end = text.data() + text.size();
    item.require(text.starts_with("0x") && std::from_chars(text.data() + 2, end, value.ids, 16).ptr == end,
                 "an address");
  } else if constexpr (std::is_same_v<Plain, Address<std::vector<ObjectId>>>) {
    item.each_element([&](const heap_json::Item& element) { read(element, Address(value.ids.emplace_back())); });
  } else if constexpr (std::is_enum_v<Plain>) {
    const auto words = Form::words_for(value);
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
  } else if constexpr (kIsOptional<Plain>) {
    read(item, value.emplace());
  } else if constexpr (std::ranges::range<Plain>) {
    item.each_element([&](const heap_json::Item& element) { read(element, value.emplace_back()); });
  } else {
    item.each_member([&](const heap_json::Item& given) {
      bool is_known = false;
      Form::members(value, [&](std::string_view key, auto&& member) {
        if (key == given.key()) read(given, member);
        is_known = is_known || key == given.key();
      });
      if (!is_known) given.fail("unknown key");
    });
  }
}

std::string text_of(const auto& value) {
  return to_json_tree<Form>(value).dump(-1, ' ', false, Form::Tree::error_handler_t::replace);
}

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
