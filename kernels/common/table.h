#pragma once

#include <vector>

#include "kernels/gpu/resources.h"

namespace rainbench::kernels {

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

}  // namespace rainbench::kernels
