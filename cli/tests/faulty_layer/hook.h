#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <span>
#include <string_view>

// The next layer's function that `Function` stands in for.
template <auto Function>
decltype(Function) next_of = nullptr;

struct Hook {
  std::string_view name;
  PFN_vkVoidFunction ours;
  void (*learn)(PFN_vkVoidFunction);
};

template <auto Function>
Hook hook(std::string_view name) {
  return {name, reinterpret_cast<PFN_vkVoidFunction>(Function),
          [](PFN_vkVoidFunction next) { next_of<Function> = reinterpret_cast<decltype(Function)>(next); }};
}

// The hook of that name, which then calls `next`; else `next` itself.
inline PFN_vkVoidFunction stand_in(std::span<const Hook> hooks, std::string_view name,
                                   PFN_vkVoidFunction next) {
  const auto found = std::ranges::find(hooks, name, &Hook::name);
  if (found == hooks.end()) return next;
  found->learn(next);
  return found->ours;
}
