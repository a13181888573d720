#include "kernels/common/frames.h"

#include <fmt/core.h>

#include <algorithm>

namespace rainbench::kernels {

DeviceTable::DeviceTable(gpu::Device& device, const Shape& shape) : shape_(shape) {
  // Byte offsets past 2^31 are where drivers go wrong.
  const std::uint64_t limit = std::min<std::uint64_t>(device.limits().storage_buffer_bytes, 1U << 30);
  const std::uint64_t row_bytes = std::uint64_t{shape.columns} * sizeof(float);
  const auto most_rows = static_cast<std::uint32_t>(limit / std::max(row_bytes, shape.least_row_bytes) /
                                                    shape.row_multiple * shape.row_multiple);
  if (most_rows == 0) {
    throw gpu::Unsupported(
        fmt::format("a row of {} bytes exceeds the device's buffers of {}", row_bytes, limit));
  }
  for (std::uint32_t first = 0; first < shape.rows; first += most_rows) {
    const std::uint32_t rows = std::min(most_rows, shape.rows - first);
    const std::uint32_t stride = gpu::divide_up(rows, shape.row_multiple) * shape.row_multiple;
    parts_.push_back({first, rows, stride,
                      gpu::Buffer(device, stride * row_bytes, gpu::Memory::device, shape.more_usage)});
  }
}

}  // namespace rainbench::kernels
