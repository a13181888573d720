#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/gpu/recorder.h"

// What passes read and write.
namespace rainbench::kernels {

// What an image pass reads and writes: two different images, or for Lens and Particles also one view twice.
struct Frames {
  gpu::ImageView input;
  gpu::ImageView output;
  // The frame, from the images' top left corner. Nothing outside it is read or written. Without it, the frame
  // is the whole of both images.
  std::optional<Extent> size{};

  [[nodiscard]] bool in_place() const { return input.view == output.view; }
};

// The scene's distance along the camera's forward axis, in metres or as ParticleParams::depth_range says.
// Without it nothing is hidden.
using Depth = std::optional<gpu::ImageView>;

// The topmost surface of the world, as an orthographic camera above it draws its depth. Columns run along x
// and rows along z, over ParticleParams::shelter_corner and shelter_size. No particle is drawn below it.
struct Shelter {
  gpu::ImageView map;
  // The world's y that 0 and 1 stand for. The defaults suit an image of finite heights in metres.
  double at_zero = 0;
  double at_one = 1;
};

// Floats on the device, a column after another, so that neighbouring invocations write neighbouring words.
// Rows are split among buffers where one would exceed the device's limit.
class DeviceTable {
 public:
  struct Part {
    std::uint32_t first_row;
    std::uint32_t rows;
    std::uint32_t stride;  // floats from a column to the next
    gpu::Buffer values;
  };

  struct Shape {
    std::uint32_t rows = 0;
    std::uint32_t columns = 0;
    std::uint32_t row_multiple = 1;     // of every stride
    std::uint64_t least_row_bytes = 0;  // keeps parts small enough for the caller's own buffers a row
    VkBufferUsageFlags more_usage = 0;
  };

  DeviceTable(gpu::Device& device, const Shape& shape);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

 private:
  Shape shape_;
  std::vector<Part> parts_;
};

enum class Walk : std::uint32_t;

}  // namespace rainbench::kernels
