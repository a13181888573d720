// The one call of the manual that the examples leave out.
#include "kernels/tuning/tuning.h"

#ifdef VK_NO_PROTOTYPES
#error "how Vulkan is loaded is the game's choice"
#endif

int main() {
  const rainbench::kernels::Tuning tuning = rainbench::kernels::parse_tuning(R"({
    "version": 1,
    "device": "My GPU",
    "shapes": {"lens_tuned": {"patch_width": 8, "patches": [2, 2], "runs": [2, 2], "band": 128}}
  })");
  return tuning.shapes.at("lens_tuned").tile() == rainbench::Extent{32, 16} ? 0 : 1;
}
