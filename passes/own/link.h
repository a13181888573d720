#pragma once

#include <set>

#include "passes/own/program.h"

namespace rainbench::own {

// Matches each step's `bind`, `values` and `target` to its shader, and notes in the program how the images
// are used. Its methods throw InputError that says what could go there.
class Linker {
 public:
  explicit Linker(Program& program) : program_(&program) {}

  // In the order that the steps run.
  void link(Step& step, const StepEntry& entry);
  void check_outputs() const;

 private:
  [[nodiscard]] std::vector<std::string> image_names() const;
  ImageRole& use_image(const std::string& name);
  BoundResource bind(const Resource& resource, const std::string& text);
  void link_resources(Step& step, const StepEntry& entry);
  void link_target(Step& step, const StepEntry& entry);
  void link_values(Step& step, const StepEntry& entry) const;

  Program* program_;
  std::set<std::string> written_;
};

}  // namespace rainbench::own
