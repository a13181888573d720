#pragma once

#include "passes/own/program.h"

// What a step's `bind` and `values` say of its shader, what goes without saying, and what is still missing.
namespace rainbench::own {

// The entry for a thing that a manifest may call by its name or its place; null if it has neither.
const std::pair<const std::string, std::string>* find_binding(const StepEntry& entry,
                                                              const Interface& interface,
                                                              const Resource& resource);
const std::pair<const std::string, Value>* find_value(const StepEntry& entry, const Member& member);
const std::pair<const std::string, BufferPlace>* find_attribute(const Step& step, const Varying& input);
// Its name if that is its alone, and else its location.
std::string attribute_key(const Step& step, const Varying& input);

// Adds what Shadertoy's names and a uniform's own initial value stand for. Drops the keys of what the source
// declares and the compiler left out. Throws InputError for any other key that the shader lacks.
void complete(Step& step, const LoadedShader& shader);

// The key that must say how much the step does, if it lacks that; else null.
const char* missing_count(const Step& step);

// Of all steps, so that one message lists them.
class Blanks {
 public:
  void add(const Step& step);
  // A line for each key, and one each for the images and the names that could go there. Empty if there are
  // none.
  [[nodiscard]] std::string text(const Program& program) const;

 private:
  std::string lines_;
  bool images_ = false;
  bool buffers_ = false;
  bool values_ = false;
};

}  // namespace rainbench::own
