#include "bench/axes.h"

namespace rainbench::bench {

const SuiteAxes& suite_axes(Suite suite) {
  static const SuiteAxes quick{.sizes{{320, 180}, {640, 360}},
                               .detailed_sizes{{320, 180}},
                               .detailed_formats{Format::rgba16f, Format::rgba8},
                               .sweep_size{320, 180},
                               .usual_count = 1U << 14,
                               .particle_counts{1U << 12, 1U << 14, 1U << 16},
                               .player_counts{1, 1U << 10}};
  static const SuiteAxes full{.sizes{{1280, 720}, {1920, 1080}, {2560, 1440}, {3840, 2160}, {7680, 4320}},
                              .detailed_sizes{{1920, 1080}, {3840, 2160}},
                              .detailed_formats{Format::rgba16f, Format::rgba8, Format::r11g11b10},
                              .sweep_size{3840, 2160},
                              .usual_count = 1U << 20,
                              .particle_counts{1U << 14, 1U << 16, 1U << 18, 1U << 20, 1U << 22, 1U << 24},
                              .player_counts{1, 1U << 4, 1U << 8, 1U << 12, 1U << 16, 1U << 20}};
  return suite == Suite::quick ? quick : full;
}

}  // namespace rainbench::bench
