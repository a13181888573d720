#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reference/image/image.h"

namespace rainbench {

// Which rows of an output to compute or read: all, or a seeded sample that includes the first and last.
struct RowSample {
  std::uint32_t at_most = UINT32_MAX;
  std::uint32_t seed = 0;
  std::span<const std::uint32_t> also{};  // further rows, where the output has them

  // Ascending.
  [[nodiscard]] std::vector<std::uint32_t> pick(std::uint32_t height) const;
};

// Some or all rows of an image or table.
//   image:      size is the image's, 4 channels
//   positions:  a row for each particle, a column for each slot, 3 channels
//   wetness:    a row for each player, a column for each sampled step, 1 channel
template <class Value>
struct Rows {
  std::string name;  // of the stage: "quarter", "lens"
  Extent size;
  std::uint32_t channels = 4;
  std::vector<std::uint32_t> rows;  // the y of each row held
  std::vector<Value> values;

  static Rows blank(const std::string& stage, Extent whole, std::uint32_t channel_count, RowSample sample) {
    Rows result{stage, whole, channel_count, sample.pick(whole.height), {}};
    result.values.resize(result.rows.size() * result.row_length());
    return result;
  }

  [[nodiscard]] std::size_t row_length() const { return std::size_t{size.width} * channels; }

  // `row` counts the rows held, so it is y when all are.
  Value& at(std::uint32_t x, std::size_t row, std::uint32_t channel) {
    return values[row * row_length() + std::size_t{x} * channels + channel];
  }
  [[nodiscard]] const Value& at(std::uint32_t x, std::size_t row, std::uint32_t channel) const {
    return values[row * row_length() + std::size_t{x} * channels + channel];
  }
};

// What a kernel wrote.
using Output = Rows<float>;

// A correct kernel's value lies within `bound` of `value`.
struct Allowed {
  float value = 0;
  float bound = 0;
  float for_store = 0;  // the part of `bound` that lets the last store take either neighbour
};

// A position on the edge of its region may lie one region further along that axis.
struct Alternative {
  std::size_t index = 0;  // into `values`
  Allowed allowed;
};

// How values are held against what is expected, where that is not simply each against its bound.
struct Rules {
  std::uint32_t judged_channels = 4;
  std::optional<double> least_psnr;  // in dB, with a peak of 1
  bool bounds_bind = true;           // else they only scale the picture of the error
  std::string fault;     // known already: the values are then only the kernel's own, from another run
  bool blended = false;  // the bounds allow for blending, and so may be too wide to judge by
};

struct Expected : Rows<Allowed> {
  std::vector<Alternative> alternatives;  // ascending by index
  Rules rules;
};

// Given one of these, the reference of a large frame hands it all but the last band of its rows, in order,
// and returns only that one. It may change them.
using TakeBand = std::function<void(Expected&)>;

// What the bounds assume of whoever computes a pass.
struct Precision {
  std::uint32_t subtexel_bits = 8;
  // A port may read any texel through a linear sampler at normalised coordinates, and hold its textures as
  // plain half floats.
  bool ported = false;
  bool ported_blur = false;         // it makes the blur's copies too
  bool half = false;                // it does its colour arithmetic in half floats
  bool blended = false;             // it draws particles one by one, so the frame is rounded at each overlap
  std::uint32_t subpixel_bits = 8;  // of a vertex
};

// These take images with all their rows.
Image to_image(const Output& output);
Output to_output(const std::string& name, const Image& image, RowSample sample = {});

Output values_of(const Expected& expected);
Expected exactly(const Output& output);

}  // namespace rainbench
