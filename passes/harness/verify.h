#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "passes/harness/pass.h"
#include "support/sketch.h"

namespace rainbench {

// The value whose error takes the largest share of its bound.
struct WorstValue {
  std::size_t stage = 0;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t channel = 0;
  double expected = 0;
  double actual = 0;
  double bound = 0;
  double ulps = 0;  // of the storage format
  // Above 1 it fails, and is error over bound: infinite for NaN or a missed exact value. Up to 1, the last
  // store's rounding is left out of both.
  double share = 0;
};

struct OutputCheck {
  std::uint64_t compared = 0;
  std::uint64_t wrong = 0;
  WorstValue worst;
  std::string message;  // one line on the worst value
  double largest_error = 0;
  double psnr = 0;  // in dB, with a peak of 1: of the colour, or of alpha if that is lower
  bool psnr_too_low = false;

  [[nodiscard]] bool passed() const { return wrong == 0 && !psnr_too_low; }
};

// Error over bound for one value.
double share_of_bound(float actual, Allowed allowed);

// Of the allowed values at `index`, the one that `actual` fits best.
Allowed best_fit(const Expected& expected, std::size_t index, float actual);

struct ErrorSums {
  double squares = 0;
  double count = 0;

  void add(const ErrorSums& more) { *this = {squares + more.squares, count + more.count}; }
};

// Takes the stages in order, each whole or in bands of rows.
class Judge {
 public:
  // `storage` gives the ULPs their size; tables have none, and hold floats.
  explicit Judge(std::optional<Format> storage = std::nullopt) : storage_(storage) {}

  void add(const Expected& expected, const Output& actual, std::size_t stage = 0);
  // Of the values alone, without a message.
  [[nodiscard]] OutputCheck so_far() const;
  [[nodiscard]] OutputCheck verdict() const;

 private:
  struct Stage {
    std::string name;
    Rules rules;
    ErrorSums colour, alpha;
  };

  std::optional<Format> storage_;
  OutputCheck check_{.psnr = HUGE_VAL};
  std::vector<Stage> stages_;
};

OutputCheck judge(const std::vector<Expected>& expected, const std::vector<Output>& actual,
                  std::optional<Format> storage);

// Whether a pass that only copied this frame would meet what is expected.
bool passes_unchanged(const Image& frame, const Expected& expected);

// Whether blending has made the bounds so wide that they admit the frame, though the pass changes it.
bool judges_nothing(const Job& job, const std::vector<Expected>& expected);
inline constexpr const char* judges_nothing_text =
    "blending rounds so often here that the unchanged input is within its bounds";

// Whether a user's pass that meets these has shown anything by it: its bar may be too loose for the job.
bool shows_own_pass(const Pass& pass, const Job& job, const std::vector<Expected>& expected);

// `picture` holds all its rows.
Sketch sketch_of(const Output& picture, const Job& job);

struct KernelRun {
  std::vector<Output> outputs;
  std::vector<std::string> notes;
};

// Poisons, runs once and reads back.
KernelRun run_kernel(gpu::Headless& gpu, Prepared& kernel, RowSample sample = {});
KernelRun run_kernel(gpu::Headless& gpu, const Pass& pass, const Job& job, const std::string& variant,
                     RowSample sample = {});

Precision precision_of(const gpu::Headless& gpu, std::string_view variant = usual_variant);
std::optional<Format> storage_of(const Pass& pass, const Job& job);

}  // namespace rainbench
