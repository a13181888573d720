#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

namespace rainbench::gpu {

// Calls a Vulkan function that lists things, first for their number and then for them. Empty if it fails.
template <class Item, class List, class... Arguments>
std::vector<Item> enumerate(const Item& blank, List list, Arguments... arguments) {
  std::uint32_t count = 0;
  if (list(arguments..., &count, nullptr) != VK_SUCCESS) return {};
  std::vector<Item> items(count, blank);
  if (list(arguments..., &count, items.data()) < VK_SUCCESS) return {};
  items.resize(count);
  return items;
}

inline bool has_extension(std::span<const VkExtensionProperties> extensions, std::string_view name) {
  return std::ranges::any_of(extensions, [&](const auto& entry) { return entry.extensionName == name; });
}

}  // namespace rainbench::gpu
