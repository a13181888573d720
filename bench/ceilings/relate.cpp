#include <algorithm>

#include "bench/ceilings/ceilings.h"

namespace rainbench::bench {
namespace {

using reports::BenchmarkRow;

// A wrong ceiling measures nothing.
const BenchmarkRow* find_ceiling(const std::vector<BenchmarkRow>& rows, const Pass& ceiling,
                                 const BenchmarkRow& row) {
  const auto found = std::find_if(rows.begin(), rows.end(), [&](const BenchmarkRow& other) {
    const bool same_frame =
        other.width == row.width && other.height == row.height && other.format == row.format;
    return other.pass == ceiling.name && other.cache == row.cache && (other.width == 0 || same_frame) &&
           other.status == reports::Status::pass && other.time > 0;
  });
  return found == rows.end() ? nullptr : &*found;
}

std::optional<double> time_at(const BenchmarkRow* ceiling, std::uint64_t bytes) {
  if (bytes == 0) return 0;
  if (ceiling == nullptr) return std::nullopt;
  return ceiling->time * static_cast<double>(bytes) /
         static_cast<double>(ceiling->bytes_read + ceiling->bytes_written);
}

// An image pass mixes reads and writes as the copy does. A table, and the copy itself, are held to the pure
// read and write.
std::optional<double> floor_time(const std::vector<BenchmarkRow>& rows, const BenchmarkRow& row) {
  if (row.width > 0 && row.bytes_read > 0 && row.pass != copy_pass().name) {
    return time_at(find_ceiling(rows, copy_pass(), row), row.bytes_read + row.bytes_written);
  }
  const auto reading = time_at(find_ceiling(rows, read_ceiling(), row), row.bytes_read);
  const auto writing = time_at(find_ceiling(rows, write_ceiling(), row), row.bytes_written);
  if (!reading || !writing) return std::nullopt;
  return *reading + *writing;
}

}  // namespace

void relate_to_ceilings(std::vector<reports::BenchmarkRow>& rows) {
  for (BenchmarkRow& row : rows) {
    if (!(row.time > 0)) continue;
    if (const BenchmarkRow* copy = find_ceiling(rows, copy_pass(), row))
      row.copy_ratio = row.time / copy->time;
    if (const auto floor = floor_time(rows, row); floor && *floor > 0) row.floor_share = *floor / row.time;
  }
}

}  // namespace rainbench::bench
