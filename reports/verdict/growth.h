#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/results/results.h"

// What became of the compiled shaders between two files. A compiler has no noise, so nothing is unsure.
namespace rainbench::reports {

// The first that applies. Those before `better` fail.
enum class Growth {
  missing,  // the base has the shader or one of its figures, and the new file does not
  spills,   // more than before, whatever the threshold
  worse,    // more instructions or registers, or less occupancy
  better,
  same,
  added,
  unjudged,  // the base has no figure for it
};

inline bool fails(Growth growth) { return growth < Growth::better; }
std::string_view growth_name(Growth growth);

struct ComparedShader {
  std::string name;
  Growth growth = Growth::unjudged;
  std::string detail;  // every figure that moved
};

std::vector<ComparedShader> compare_shaders(const Results& base, const Results& next, double threshold);

}  // namespace rainbench::reports
