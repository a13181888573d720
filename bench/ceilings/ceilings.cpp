#include "bench/ceilings/ceilings.h"

#include <algorithm>
#include <bit>

#include "bench/ceilings/word_kernel.h"

namespace rainbench::bench {
namespace {

// These repeat the shaders in kernels/ceilings/, whose headers say what each computes.
constexpr std::uint32_t vector_bytes = 16;
constexpr std::uint32_t vectors_per_sum = 1024;
constexpr std::uint32_t adds_per_counter = 4;
constexpr std::uint32_t dispatch_word = 0x7261696e;
constexpr std::uint32_t multiply_adds_each = 2048, samples_each = 64;

constexpr std::uint32_t pattern_word(std::uint32_t lane, std::uint32_t vector) {
  constexpr std::array<std::uint32_t, 4> factors{0x9e3779b1, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f};
  return (vector + 1) * factors[lane];
}

std::uint32_t sum_of_pattern(std::uint32_t /*x*/, std::uint32_t y) {
  std::uint32_t sum = 0;
  for (std::uint32_t word = 0; word < 4 * vectors_per_sum; ++word)
    sum += pattern_word(word % 4, y * vectors_per_sum + word / 4);
  return sum;
}

WordJob write_job(std::uint32_t bytes) {
  const std::uint32_t vectors = bytes / vector_bytes;
  return {"ceiling_write", vectors, {0, bytes, bytes, vectors, "stores"}, {4, vectors}, pattern_word};
}

WordJob read_job(std::uint32_t bytes) {
  const std::uint32_t vectors = bytes / vector_bytes;
  const Extent sums{1, vectors / vectors_per_sum};
  return {"ceiling_read", vectors,        {bytes, 0, bytes, vectors, "loads"},
          sums,           sum_of_pattern, "ceiling_write"};
}

WordJob atomics_job(std::uint32_t bytes) {
  const std::uint32_t counters = bytes / 4;
  const Workload workload{bytes, bytes, bytes, std::uint64_t{counters} * adds_per_counter, "adds"};
  const auto added = [](std::uint32_t, std::uint32_t y) { return adds_per_counter * (y % 16 + 1); };
  return {"ceiling_atomics", counters, workload, {1, counters}, added, "", true};
}

WordJob dispatch_job(std::uint32_t /*bytes*/) {
  const auto word = [](std::uint32_t, std::uint32_t) { return dispatch_word; };
  return {"ceiling_dispatch", std::nullopt, {0, 4, 4, 1, "dispatches"}, {1, 1}, word};
}

WordJob arithmetic_job(std::uint32_t bytes) {
  const std::uint32_t items = bytes / 4;
  const Workload workload{0, 0, bytes, std::uint64_t{items} * multiply_adds_each, "multiply-adds"};
  const auto sum = [](std::uint32_t, std::uint32_t y) { return 8 * (y % 1024) + 28 + multiply_adds_each; };
  return {"ceiling_arithmetic", items, workload, {1, items}, sum};
}

WordJob sampling_job(std::uint32_t bytes) {
  const std::uint32_t items = bytes / 4;
  const Workload workload{0, 0, bytes, std::uint64_t{items} * samples_each, "samples"};
  const auto sum = [](std::uint32_t, std::uint32_t) { return samples_each / 2; };
  return {"ceiling_sampling", items, workload, {1, items}, sum, "", false, true};
}

template <auto JobFor>
const Pass& ceiling_of(const char* name) {
  static const Pass pass = word_pass(name, JobFor);
  return pass;
}

}  // namespace

const Pass& read_ceiling() { return ceiling_of<read_job>("read"); }
const Pass& write_ceiling() { return ceiling_of<write_job>("write"); }
const Pass& atomics_ceiling() { return ceiling_of<atomics_job>("atomics"); }
const Pass& dispatch_ceiling() { return ceiling_of<dispatch_job>("dispatch"); }
const Pass& arithmetic_ceiling() { return ceiling_of<arithmetic_job>("arithmetic"); }
const Pass& sampling_ceiling() { return ceiling_of<sampling_job>("sampling"); }

const std::vector<const Pass*>& all_ceilings() {
  static const std::vector passes{&copy_pass(),       &read_ceiling(),     &write_ceiling(),
                                  &atomics_ceiling(), &dispatch_ceiling(), &arithmetic_ceiling(),
                                  &sampling_ceiling()};
  return passes;
}

bool is_ceiling(const Pass& pass) { return std::ranges::count(all_ceilings(), &pass) > 0; }

Settings ceiling_settings(const Pass& pass, const gpu::DeviceInfo& device) {
  if (&pass == &copy_pass() || &pass == &dispatch_ceiling()) return {};
  // The counters fit a large GPU's cache, so that they time the adds and not the memory.
  int log2_on_gpu = &pass == &atomics_ceiling() ? 24 : 30;
  if (&pass == &arithmetic_ceiling() || &pass == &sampling_ceiling()) log2_on_gpu = 22;
  const std::uint64_t wanted = std::uint64_t{1} << (device.software() ? log2_on_gpu - 6 : log2_on_gpu);
  const std::uint64_t fitting = std::min(device.limits.storage_buffer_bytes, device.limits.memory_bytes / 8);
  return {{"bytes", std::to_string(std::min(wanted, std::bit_floor(fitting)))}};
}

}  // namespace rainbench::bench
