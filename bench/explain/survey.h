#pragma once

#include <stdexcept>

#include "passes/own/spirv/module.h"

namespace rainbench::bench {

// Says why a shader has no experiment, in words that follow "since".
class Obstacle : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An instruction that reads an image, or a buffer at a place that varies.
struct Read {
  own::Module::Place line;
  std::set<std::uint32_t> places;  // in Shader::bindings, of all that it may read
  bool steers = false;             // another value would change what the shader does
};

// What a shader asks of memory.
struct Survey {
  std::vector<Read> reads;
  std::vector<own::Module::Place> stores;  // to images and buffers, with atomics
};

// Throws Obstacle for a shader that would do other work without its stores.
Survey survey_of(own::Module& module, const gpu::Shader& shader);

own::Line& entry_of(own::Module& module, const gpu::Shader& shader);

}  // namespace rainbench::bench
