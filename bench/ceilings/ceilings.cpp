#include "bench/ceilings/ceilings.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "bench/ceilings/word_kernel.h"

namespace rainbench::bench {
namespace {

// These repeat the shaders in kernels/ceilings/, whose headers say what each computes.
constexpr std::uint32_t vector_bytes = 16;
constexpr std::uint32_t vectors_per_sum = 1024;
constexpr std::uint32_t adds_per_counter = 4;
constexpr std::uint32_t dispatch_word = 0x7261696e;

constexpr std::uint32_t pattern_word(std::uint32_t lane, std::uint32_t vector) {
  constexpr std::array<std::uint32_t, 4> factors{0x9e3779b1, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f};
  return (vector + 1) * factors[lane];
}

std::uint32_t buffer_bytes(const Settings& settings) {
  const auto found = settings.find("bytes");
  return found == settings.end() ? 1U << 20 : static_cast<std::uint32_t>(std::stoul(found->second));
}

std::uint32_t vector_count(const Settings& settings) { return buffer_bytes(settings) / vector_bytes; }
std::uint32_t counter_count(const Settings& settings) { return buffer_bytes(settings) / 4; }

template <class... Buffers>
void dispatch_list(gpu::Recorder& recorder, std::string_view shader, std::uint32_t count,
                   const Buffers&... buffers) {
  const gpu::Pipeline& pipeline = recorder.device().pipeline(shader);
  recorder.dispatch(pipeline, {gpu::storage(buffers)...}, count,
                    gpu::each_of(recorder.device(), pipeline, count));
}

class WriteKernel : public WordKernel {
 public:
  WriteKernel(gpu::Headless& gpu, const Settings& settings, std::size_t sets)
      : WordKernel(gpu, {4, vector_count(settings)}, sets), vectors_(vector_count(settings)) {}

  void record(gpu::Recorder& recorder, std::size_t set) override {
    dispatch_list(recorder, "ceiling_write", vectors_, output(set));
  }

  static Workload workload(const Settings& settings) {
    const std::uint64_t bytes = buffer_bytes(settings);
    return {
        .bytes_written = bytes, .set_bytes = bytes, .items = vector_count(settings), .item_name = "stores"};
  }

  static std::vector<Expected> expected(const Settings& settings, RowSample sample) {
    return expect_words({4, vector_count(settings)}, sample, pattern_word);
  }

 private:
  std::uint32_t vectors_;
};

class ReadKernel : public WordKernel {
 public:
  ReadKernel(gpu::Headless& gpu, const Settings& settings, std::size_t sets)
      : WordKernel(gpu, {1, vector_count(settings) / vectors_per_sum}, sets),
        vectors_(vector_count(settings)) {
    for (std::size_t set = 0; set < sets; ++set) inputs_.emplace_back(gpu.device(), buffer_bytes(settings));
    gpu.run([&](gpu::Recorder& recorder) {
      for (const gpu::Buffer& input : inputs_) dispatch_list(recorder, "ceiling_write", vectors_, input);
    });
  }

  void record(gpu::Recorder& recorder, std::size_t set) override {
    dispatch_list(recorder, "ceiling_read", vectors_, inputs_[set], output(set));
  }

  static Workload workload(const Settings& settings) {
    const std::uint64_t bytes = buffer_bytes(settings);
    return {.bytes_read = bytes, .set_bytes = bytes, .items = vector_count(settings), .item_name = "loads"};
  }

  static std::vector<Expected> expected(const Settings& settings, RowSample sample) {
    return expect_words({1, vector_count(settings) / vectors_per_sum}, sample,
                        [](std::uint32_t, std::uint32_t y) {
                          std::uint32_t sum = 0;
                          for (std::uint32_t word = 0; word < 4 * vectors_per_sum; ++word) {
                            sum += pattern_word(word % 4, y * vectors_per_sum + word / 4);
                          }
                          return sum;
                        });
  }

 private:
  std::uint32_t vectors_;
  std::vector<gpu::Buffer> inputs_;
};

class AtomicsKernel : public WordKernel {
 public:
  AtomicsKernel(gpu::Headless& gpu, const Settings& settings, std::size_t sets)
      : WordKernel(gpu, {1, counter_count(settings) + 1}, sets), counters_(counter_count(settings)) {}

  void record(gpu::Recorder& recorder, std::size_t set) override {
    dispatch_list(recorder, "ceiling_atomics", counters_, output(set));
  }

  // No clear may sit in the timed path, so the counters grow. The word after them counts the runs, and this
  // gives what one run added: NaN if there was none.
  std::vector<Output> read(std::size_t set, RowSample sample) override {
    Output table = Output::blank("words", {1, counters_}, word_channels, sample);
    const double runs = read_words(set, {counters_}).front();
    const std::vector<std::uint32_t> totals = read_words(set, table.rows);
    for (std::size_t row = 0; row < totals.size(); ++row) {
      table.at(0, row, 0) = runs > 0 ? static_cast<float>(totals[row] / runs) : NAN;
    }
    return {std::move(table)};
  }

  static Workload workload(const Settings& settings) {
    const std::uint64_t bytes = buffer_bytes(settings);
    return {.bytes_read = bytes,
            .bytes_written = bytes,
            .set_bytes = bytes,
            .items = std::uint64_t{counter_count(settings)} * adds_per_counter,
            .item_name = "adds"};
  }

  static std::vector<Expected> expected(const Settings& settings, RowSample sample) {
    return expect_words({1, counter_count(settings)}, sample,
                        [](std::uint32_t, std::uint32_t y) { return adds_per_counter * (y % 16 + 1); });
  }

 private:
  std::uint32_t counters_;
};

class DispatchKernel : public WordKernel {
 public:
  DispatchKernel(gpu::Headless& gpu, const Settings& /*settings*/, std::size_t sets)
      : WordKernel(gpu, {1, 1}, sets) {}

  void record(gpu::Recorder& recorder, std::size_t set) override {
    recorder.dispatch(recorder.device().pipeline("ceiling_dispatch"), {gpu::storage(output(set))},
                      gpu::Items{});
  }

  static Workload workload(const Settings& /*settings*/) {
    return {.bytes_written = 4, .set_bytes = 4, .items = 1, .item_name = "dispatches"};
  }

  static std::vector<Expected> expected(const Settings& /*settings*/, RowSample sample) {
    return expect_words({1, 1}, sample, [](std::uint32_t, std::uint32_t) { return dispatch_word; });
  }
};

template <class Kernel>
const Pass& ceiling_of(const char* name) {
  static const Pass pass{
      .name = name,
      .implementations{{usual_variant,
                        [](gpu::Headless& gpu, const Job& job, std::size_t sets) {
                          return std::make_unique<Kernel>(gpu, job.settings, sets);
                        }}},
      .parameters =
          [](const Settings& settings) {
            std::vector<Parameter> parameters;
            for (const auto& [key, value] : settings) parameters.push_back({.name = key, .value = value});
            return parameters;
          },
      .workload = [](const Settings& settings, Extent, Format) { return Kernel::workload(settings); },
      .reference =
          [](const Job& job, const ReferenceRequest& request) {
            return Kernel::expected(job.settings, request.sample);
          }};
  return pass;
}

}  // namespace

const Pass& read_ceiling() { return ceiling_of<ReadKernel>("read"); }
const Pass& write_ceiling() { return ceiling_of<WriteKernel>("write"); }
const Pass& atomics_ceiling() { return ceiling_of<AtomicsKernel>("atomics"); }
const Pass& dispatch_ceiling() { return ceiling_of<DispatchKernel>("dispatch"); }

const std::vector<const Pass*>& all_ceilings() {
  static const std::vector passes{&copy_pass(), &read_ceiling(), &write_ceiling(), &atomics_ceiling(),
                                  &dispatch_ceiling()};
  return passes;
}

bool is_ceiling(const Pass& pass) { return std::ranges::count(all_ceilings(), &pass) > 0; }

Settings ceiling_settings(const Pass& pass, const gpu::DeviceInfo& device) {
  if (&pass == &copy_pass() || &pass == &dispatch_ceiling()) return {};
  // The counters fit a large GPU's cache, so that they time the adds and not the memory.
  const int log2_on_gpu = &pass == &atomics_ceiling() ? 24 : 30;
  const std::uint64_t wanted = std::uint64_t{1} << (device.software() ? log2_on_gpu - 6 : log2_on_gpu);
  const std::uint64_t fitting = std::min(device.limits.storage_buffer_bytes, device.limits.memory_bytes / 8);
  return {{"bytes", std::to_string(std::min(wanted, std::bit_floor(fitting)))}};
}

}  // namespace rainbench::bench
