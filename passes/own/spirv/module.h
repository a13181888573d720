#pragma once

#include <list>
#include <map>
#include <optional>
#include <set>
#include <spirv_cross/spirv.hpp>

#include "kernels/gpu/shader.h"

namespace rainbench::own {

using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;

struct Line {
  spv::Op op;
  Id type = 0;
  Id result = 0;
  Words operands;
  std::vector<std::size_t> ids;  // which operands are ids; empty in a line that was added
};

// Valid SPIR-V as a list of instructions, to read or to edit.
class Module {
 public:
  using Place = std::list<Line>::iterator;

  explicit Module(const gpu::Spirv& spirv);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  // Throws InputError if the edits have left it invalid.
  [[nodiscard]] gpu::Spirv spirv() const;

  [[nodiscard]] std::uint32_t version() const { return header_[1]; }
  [[nodiscard]] Line& operator[](Id id) const { return *definitions_.at(id); }
  [[nodiscard]] Place place_of(Id id) const { return definitions_.at(id); }
  // The type of a value, or of what a pointer points to.
  [[nodiscard]] const Line& value_type(Id id) const;
  // The OpEntryPoint of this name and stage.
  Line& entry_point(spv::ExecutionModel stage, const std::string& name);
  [[nodiscard]] Words parameters_of(Id function) const;
  // All the lines of the functions that this one runs, its own among them.
  [[nodiscard]] std::vector<Place> code_of(Id function) const;

  // Adds a line that has a result, and gives its id.
  Id add(Place before, spv::Op op, Id type, Words operands);
  // Adds a variable, or finds or adds a type or a constant.
  Id global(spv::Op op, Id type, const Words& operands);
  // Puts a global after all the others, which it may then name.
  void declare_last(Id id) { lines.splice(first_function_, lines, definitions_.at(id)); }
  // A float, or a vector of 2 or 3, with 0 for the green and blue that it lacks and 1 for alpha.
  Id widened(Place before, Id value);
  // The constant of a float or vector type that is (0, 0, 0, 1) as far as it goes.
  Id opaque_black(Id type);

  std::list<Line> lines;

 private:
  Id zero_or_one(Id scalar, bool one);

  Words header_;
  std::map<Id, Place> definitions_;
  Place first_function_;
};

// Takes a variable out of the list of an OpEntryPoint that has one.
void unlist(Line& entry, Id variable);

}  // namespace rainbench::own
