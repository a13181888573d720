#pragma once

#include <vector>

#include "passes/inputs/codecs/codecs.h"

// Which of an EXR's channels hold what is asked for, judged by their names alone.
namespace rainbench::codecs {

struct Channel {
  int part = 0;
  std::string part_name;
  std::string name;       // as its part stores it
  std::string full_name;  // one of a kind in the file
};
using Channels = std::vector<Channel>;

Channels with_full_names(const Channels& stored);

enum class ColourModel { rgb, grey, luminance_and_chroma };

struct ColourChannels {
  int part = 0;
  ColourModel model = ColourModel::rgb;
  std::vector<std::string> names;  // of red, green, blue and alpha; the file may lack all but the first
};

// Both throw InputError that lists what there is to choose from.
ColourChannels choose_colour(const Channels& all, const Request& request, const Remarks& remarks);
Channel choose_depth(const Channels& all, const std::optional<std::string>& wanted, std::string_view flag);

}  // namespace rainbench::codecs
