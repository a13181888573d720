#include <fmt/core.h>

#include <iterator>

#include "kernels/wetness/wetness.h"
#include "passes/catalogue.h"
#include "passes/harness/table_pass.h"
#include "support/error.h"

namespace rainbench {
namespace {

WetnessParams wetness_params(const Settings& settings) { return with_settings(WetnessParams{}, settings); }

class PreparedWetness : public PreparedTables<kernels::Wetness> {
 public:
  PreparedWetness(gpu::Headless& gpu, const Job& job, Variant variant, std::size_t sets,
                  const kernels::Wetness* model = nullptr)
      : PreparedTables("wetness", 1, gpu) {
    const WetnessParams params = wetness_params(job.settings);
    const auto timeline_of = [&](std::uint32_t player) {
      return reference::timeline_of(player, job.timeline, params);
    };
    per_set.reserve(sets);
    gpu.run([&](gpu::Recorder& setup) {
      if (model == nullptr) model = &per_set.emplace_back(setup, params, timeline_of, variant);
      while (per_set.size() < sets) per_set.emplace_back(setup, *model);
    });
  }

  [[nodiscard]] std::unique_ptr<Prepared> twin(const Job& job, std::size_t sets) const override {
    return std::make_unique<PreparedWetness>(headless, job, Variant{}, sets, &per_set.front());
  }

  void record(gpu::Recorder& recorder, std::size_t set) override { per_set.at(set).record(recorder); }

  std::vector<std::string> notes() override {
    std::vector<std::string> splits = PreparedTables::notes();
    if (const std::uint32_t legs = per_set.front().legs(); legs > 1)
      splits.push_back(fmt::format("steps split among {} dispatches", legs));
    return splits;
  }
};

Workload wetness_workload(const Settings& settings, Extent /*size*/, Format /*format*/) {
  const WetnessParams params = wetness_params(settings);
  const std::uint64_t players = params.players;
  const std::uint64_t values = players * reference::wetness_columns(params);
  const std::uint64_t steps = players * reference::step_of(params.seconds, params.rate);
  if (values > 1U << 28) {
    throw InputError(
        fmt::format("{} wetness values are over the limit of 2^28: raise every, or lower players", values));
  }
  if (steps > std::uint64_t{1} << 36) {
    throw InputError(
        fmt::format("{} steps in all are over the limit of 2^36: lower players, rate or seconds", steps));
  }
  // A seeded timeline has five entries of 16 bytes, and an index.
  const std::uint64_t read = 20 + (players - 1) * 84;
  // Values and not steps, which the tuned kernel does not take.
  return {read, values * sizeof(float), read + values * sizeof(float), values, "values"};
}

double time_of_column(const WetnessParams& params, std::uint32_t column) {
  return static_cast<double>(
             std::min(column * params.every, reference::step_of(params.seconds, params.rate))) /
         params.rate;
}

// With several players, each line starts with its player's number.
std::string wetness_to_csv(const Job& job, const Output& output) {
  const WetnessParams params = wetness_params(job.settings);
  std::string text = params.players > 1 ? "player,time,wetness\n" : "time,wetness\n";
  std::vector<std::string> times(output.size.width);
  for (std::uint32_t column = 0; column < times.size(); ++column)
    times[column] = fmt::format("{},", time_of_column(params, column));
  for (std::size_t row = 0; row < output.rows.size(); ++row) {
    const std::string player = params.players > 1 ? fmt::format("{},", output.rows[row]) : "";
    for (std::uint32_t column = 0; column < times.size(); ++column)
      fmt::format_to(std::back_inserter(text.append(player).append(times[column])), "{}\n",
                     output.at(column, row, 0));
  }
  return text;
}

Output wetness_from_csv(const Job& job, const std::string& text) {
  const WetnessParams params = wetness_params(job.settings);
  Output output = Output::blank("wetness", {reference::wetness_columns(params), params.players}, 1, {});
  std::size_t count = 0;
  read_csv_numbers(text, {"time", "wetness"}, [&](std::span<const double> numbers) {
    if (count == output.values.size())
      throw InputError(fmt::format("these parameters give only {} values", count));
    const double time = time_of_column(params, static_cast<std::uint32_t>(count % output.size.width));
    if (!(std::abs(numbers[0] - time) < 0.5 / params.rate + 1e-5 * time)) {
      throw InputError(fmt::format("the time is {}, where these parameters give {}", numbers[0], time));
    }
    output.values[count++] = static_cast<float>(numbers[1]);
  });
  if (count < output.values.size()) {
    throw InputError(
        fmt::format("there are {} values, and these parameters give {}", count, output.values.size()));
  }
  return output;
}

}  // namespace

Pass wetness_pass() {
  return {
      .name = "wetness",
      .summary = "how wet the glasses are, along a timeline",
      .reads{.timeline = true},

      // Keeping every step of a million players would time the stores, not the model.
      .rows{.count = "players", .counted = RowAxes::Counted::players, .defaults{{"every", "600"}}},
      .implementations = plain_and_tuned(prepare_as<PreparedWetness>),
      .shaders{"wetness_plain", "wetness_tuned"},
      .parameters = parameters_of<WetnessParams>(),
      .workload = wetness_workload,
      .reference =
          [](const Job& job, const ReferenceRequest& request) {
            return one_stage(reference::wetness(wetness_params(job.settings), job.timeline, request.sample));
          },
      .to_csv = wetness_to_csv,
      .from_csv = wetness_from_csv};
}

}  // namespace rainbench
