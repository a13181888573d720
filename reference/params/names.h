#pragma once

#include <string>
#include <string_view>

#include "reference/params/types.h"

namespace rainbench {

std::string to_string(Extent size);
std::string to_string(Format format);
std::string to_string(Variant variant);

// Both throw InputError. A size is WxH, 720p, 1080p, 1440p, 4k or 8k.
Extent parse_extent(std::string_view text);
Format parse_format(std::string_view text);

}  // namespace rainbench
