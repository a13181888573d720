#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace rainbench::reports {

// What `make` gives for each of the items.
auto each(const auto& items, const auto& make) {
  std::vector<std::decay_t<decltype(make(*items.begin()))>> made;
  made.reserve(items.size());
  for (const auto& item : items) made.push_back(make(item));
  return made;
}

template <typename Item>
std::vector<const Item*> pointers_to(const std::vector<Item>& items) {
  return each(items, [](const Item& item) { return &item; });
}

// Items that share a key, which is a string. Groups come in the order of their first items.
template <typename Item, typename Key>
std::vector<std::vector<const Item*>> group_by(const std::vector<const Item*>& items, const Key& key_of) {
  std::vector<std::vector<const Item*>> groups;
  std::map<std::string, std::size_t> places;
  for (const Item* item : items) {
    const auto [place, is_new] = places.try_emplace(std::invoke(key_of, *item), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(item);
  }
  return groups;
}

}  // namespace rainbench::reports
