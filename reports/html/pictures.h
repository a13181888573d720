#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reports/results/results.h"

namespace rainbench::reports {

inline constexpr std::uint64_t max_embedded_bytes = std::uint64_t{32} << 20;

// A results file may come from anyone, so only PNG files inside its own folder are read.
std::optional<std::string> read_picture(const Picture& picture);

// A failure's pictures are evidence and stay PNG. The others become JPEG, an eighth of the size.
enum class Fidelity { exact, compact };

// Embeds the pictures of one page, up to a size that a browser still opens at once. A picture that cannot be
// shown becomes a line that says why, but missing ones are only counted: a stored results file has none.
class Gallery {
 public:
  std::string figures(const std::vector<Picture>& pictures, Fidelity fidelity);
  std::string backdrop(const Picture& picture);  // for the banner; nothing if it cannot be shown

  // One line on the pictures that figures() has missed since the last call; nothing if there were none.
  std::string take_missing_note();

 private:
  std::string data_url(const Picture& picture, Fidelity fidelity);  // throws InputError
  std::string image(const Picture& picture, Fidelity fidelity);     // nothing if it is missing

  std::uint64_t bytes_left_ = max_embedded_bytes;
  std::size_t missing_ = 0;
};

}  // namespace rainbench::reports
