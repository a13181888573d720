#pragma once

#include "passes/inputs/image_files.h"

namespace rainbench {

enum class DepthEncoding { metres, centimetres, inverse, hardware, reversed_z };
inline const std::vector<std::string> depth_encoding_names{"metres", "centimetres", "inverse", "hardware",
                                                           "reversed-z"};

inline bool is_projected(DepthEncoding encoding) {
  return encoding == DepthEncoding::hardware || encoding == DepthEncoding::reversed_z;
}

struct DepthPlanes {
  double near_metres = 0;
  double far_metres = 0;  // may be infinite
};

struct DepthLayout {
  std::optional<std::string> channel;
  std::optional<DepthEncoding> encoding;  // without it, metres, if the values look like metres
  std::optional<DepthPlanes> planes;      // for hardware and reversed_z
  bool from_kit = false;                  // which holds metres, however they look
};

// From an EXR, in metres. Notes the channel and its range. Throws InputError.
Plane read_depth(const std::filesystem::path& path, const DepthLayout& layout = {},
                 const Remarks& remarks = {});

}  // namespace rainbench
