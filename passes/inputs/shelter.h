#pragma once

#include "passes/inputs/image_files.h"

namespace rainbench {

// In place of a file, this names the built-in scene's.
inline constexpr const char* street_shelter_name = "street";

// From an EXR of heights in metres, with open_sky for the infinite ones. Throws InputError.
Plane read_shelter(const std::filesystem::path& path, const std::optional<std::string>& channel = {},
                   const Remarks& remarks = {});

}  // namespace rainbench
