#pragma once

#include "passes/own/spirv/module.h"

namespace rainbench::own {

// What an entry point's code does with one variable, which the reflection does not tell.
struct Use {
  bool whole = false;  // a block is loaded or copied in one piece
  bool read = false;
  bool written = false;
  bool filtered = false;      // it goes through a sampler
  bool levels = false;        // with a level, bias or gradient other than a constant 0
  bool fixed_level = false;   // it fetches from a constant level above 0
  bool needs_shares = false;  // it samples as Vulkan forbids in texel coordinates
  bool compared = false;
  bool atomic = false;
  bool measured = false;  // it asks for a buffer's length
  std::set<Id> partners;  // an image's samplers, or a sampler's images
};

// By the variables' ids. Where a function is called with several images, what it does counts for them all.
std::map<Id, Use> uses_in(const Module& module, Id function);

}  // namespace rainbench::own
