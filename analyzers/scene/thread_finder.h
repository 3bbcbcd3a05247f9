#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "parsers/id_map.h"

namespace dumpsleuth {

// Finds a thread of one capture by what another capture says of it.
class ThreadFinder {
 public:
  struct Key {
    std::optional<std::int64_t> id;
    std::uint64_t vm_address = 0;
    std::string_view name;  // Must outlive the finder.
  };

  explicit ThreadFinder(std::size_t expected) : by_id_(expected) { unlisted_.reserve(expected); }

  void add(const Key& key, std::size_t index);
  // By id, else by native address, else by a name that only one thread has.
  std::optional<std::size_t> find(const Key& key);

 private:
  struct Entry {
    std::size_t index = 0;
    bool has_id = false;
    bool is_ambiguous = false;
  };

  struct Unlisted {
    std::uint64_t vm_address = 0;
    std::string_view name;
    Entry entry;
  };

  void list_addresses_and_names();

  IdMap<std::size_t> by_id_;
  bool all_have_ids_ = true;
  std::vector<Unlisted> unlisted_;  // Mostly the ids are enough, and the two tables below stay empty.
  std::unordered_map<std::uint64_t, Entry> by_address_;
  std::unordered_map<std::string_view, Entry> by_name_;
};

}  // namespace dumpsleuth
