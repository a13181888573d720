#include "kernels/particles/positions.h"

#include <fmt/core.h>

#include "passes/catalogue.h"
#include "passes/harness/table_pass.h"
#include "support/error.h"

namespace rainbench {
namespace {

class PreparedPositions : public PreparedTables<kernels::Positions> {
 public:
  PreparedPositions(gpu::Headless& gpu, const Job& job, Variant variant, std::size_t sets)
      : PreparedTables("positions", 3, gpu), params_(position_params(job.settings)) {
    while (per_set.size() < sets) per_set.emplace_back(gpu.device(), params_, variant);
  }

  void record(gpu::Recorder& recorder, std::size_t set) override {
    per_set.at(set).record(recorder, params_);
  }

 private:
  ParticleParams params_;
};

Workload positions_workload(const Settings& settings, Extent /*size*/, Format /*format*/) {
  const ParticleParams params = position_params(settings);
  const std::uint64_t bytes = 3 * sizeof(float) * params.regions * params.count;
  return {0, bytes, bytes, params.count, "particles"};
}

std::string positions_to_csv(const Job& /*job*/, const Output& output) {
  std::string text = "slot,particle,x,y,z\n";
  for (std::uint32_t slot = 0; slot < output.size.width; ++slot) {
    for (std::size_t row = 0; row < output.rows.size(); ++row) {
      text += fmt::format("{},{},{},{},{}\n", slot, output.rows[row], output.at(slot, row, 0),
                          output.at(slot, row, 1), output.at(slot, row, 2));
    }
  }
  return text;
}

Output positions_from_csv(const Job& job, const std::string& text) {
  const ParticleParams params = position_params(job.settings);
  Output output = Output::blank("positions", {params.regions, params.count}, 3, {});
  std::vector<bool> seen(output.size.pixels());
  read_csv_numbers(text, {"slot", "particle", "x", "y", "z"}, [&](std::span<const double> numbers) {
    const auto index = [](double number, std::uint32_t count, std::string_view what) {
      if (number >= 0 && number < count && number == std::floor(number))
        return static_cast<std::uint32_t>(number);
      throw InputError(
          fmt::format("{} {} is not one of the {} that these parameters give", what, number, count));
    };
    const std::uint32_t slot = index(numbers[0], params.regions, "slot");
    const std::size_t particle = index(numbers[1], params.count, "particle");
    if (seen[particle * params.regions + slot])
      throw InputError(fmt::format("particle {} of slot {} comes twice", particle, slot));
    seen[particle * params.regions + slot] = true;
    for (std::uint32_t axis = 0; axis < 3; ++axis)
      output.at(slot, particle, axis) = static_cast<float>(numbers[2 + axis]);
  });
  if (const auto missing =
          static_cast<std::size_t>(std::find(seen.begin(), seen.end(), false) - seen.begin());
      missing < seen.size()) {
    throw InputError(
        fmt::format("particle {} of slot {} is missing", missing / params.regions, missing % params.regions));
  }
  return output;
}

}  // namespace

ParticleParams position_params(const Settings& settings) {
  ParticleParams params;
  apply_settings(position_fields(params), settings);
  if (params.kind == Precipitation::snow) {
    params = snow_params();
    apply_settings(position_fields(params), settings);
  }
  return params;
}

Pass positions_pass() {
  return {.name = "positions",
          .summary = "where every particle of rain or snow is, from the camera",
          .implementations = plain_and_tuned(prepare_as<PreparedPositions>),
          .shaders{"positions_plain", "positions_tuned"},
          .parameters =
              [](const Settings& settings) {
                ParticleParams params = position_params(settings);
                return describe(position_fields(params));
              },
          .workload = positions_workload,
          .reference =
              [](const Job& job, const ReferenceRequest& request) {
                return one_stage(reference::positions(position_params(job.settings), request.sample));
              },
          .to_csv = positions_to_csv,
          .from_csv = positions_from_csv};
}

}  // namespace rainbench
