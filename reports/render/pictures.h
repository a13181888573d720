#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reports/results/results.h"
#include "support/error.h"

namespace rainbench::reports {

// Of one page, so that a browser still opens it at once.
inline constexpr std::uint64_t max_embedded_bytes = std::uint64_t{32} << 20;

// A results file may come from anyone, so only PNG files inside its own folder are read.
// Throws MissingPicture, or InputError that says why the picture cannot be shown.
std::string read_png(const Picture& picture, std::uint64_t max_bytes);

// A failure's pictures are evidence and stay PNG. The others become JPEG, an eighth of the size.
enum class Fidelity { exact, compact };

struct Pictures {
  std::vector<Picture> all;
  Fidelity fidelity = Fidelity::compact;
  std::string lead;  // above and below them, if any is shown
  std::string note;
  bool counts_missing = false;  // a last line counts those that were not found, here or earlier
};

class MissingPicture : public InputError {
 public:
  using InputError::InputError;
};

// Takes its size from `bytes_left`. Throws as read_png does.
std::string data_url(const Picture& picture, Fidelity fidelity, std::uint64_t& bytes_left);

}  // namespace rainbench::reports
