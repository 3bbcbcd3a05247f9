#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <span>
#include <vector>

namespace dumpsleuth {

// The items by key, largest group first.
template <typename Item, typename KeyOf>
std::vector<std::vector<Item>> grouped(std::span<const Item> items, KeyOf key_of) {
  std::vector<std::vector<Item>> groups;
  std::map<decltype(key_of(items.front())), std::size_t> places;
  for (const Item& item : items) {
    const auto [place, is_new] = places.try_emplace(key_of(item), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(item);
  }
  std::stable_sort(groups.begin(), groups.end(), [](const auto& a, const auto& b) { return a.size() > b.size(); });
  return groups;
}

template <typename T, typename Predicate>
std::vector<T> filtered(const std::vector<T>& items, Predicate is_wanted) {
  std::vector<T> chosen;
  std::copy_if(items.begin(), items.end(), std::back_inserter(chosen), is_wanted);
  return chosen;
}

template <typename T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

template <typename T>
void sort_unique(std::vector<T>& items) {
  if (!std::is_sorted(items.begin(), items.end())) std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace dumpsleuth
