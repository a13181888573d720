#include "passes/catalogue.h"

#include <algorithm>

#include "support/text.h"

namespace rainbench {

const std::vector<Pass>& all_passes() {
  static const std::vector<Pass> passes{blur_pass(),      lens_pass(), wetness_pass(), splash_pass(),
                                        positions_pass(), rain_pass(), snow_pass(),    sheets_pass(),
                                        emitter_pass(),   frame_pass()};
  return passes;
}

const Pass& find_pass(std::string_view name) {
  std::vector<std::string> names;
  for (const Pass& pass : all_passes()) {
    if (pass.name == name) return pass;
    names.push_back(pass.name);
  }
  throw_unknown("pass", name, names);
}

}  // namespace rainbench
