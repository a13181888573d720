#include "conformance/cross_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/gpu/errors.h"
#include "kernels/headless/headless.h"
#include "passes/harness/host_work.h"
#include "passes/harness/verify.h"
#include "reference/numerics/storage.h"
#include "support/parallel.h"

namespace rainbench::conformance {
namespace {

// The rows that the reference judges for each of its two reasons.
std::uint32_t affordable_rows(Extent size) {
  constexpr std::uint32_t pixels = 1U << 14, least_rows = 4;
  return std::max(pixels / std::max(size.width, 1U), least_rows);
}

// Near zero a float's own steps are so fine that rounding elsewhere would outweigh any fault.
double steps_apart(float one, float other, std::optional<Format> storage, std::size_t channel) {
  if (!std::isfinite(one) || !std::isfinite(other)) return HUGE_VAL;
  const double level = std::max({std::abs(one), std::abs(other), 0.25F});
  return std::abs(one - other) /
         (storage ? reference::spacing(level, info_of(*storage).channels[channel]) : level);
}

Output rows_of(const Output& whole, const std::vector<std::uint32_t>& rows) {
  Output part{whole.name, whole.size, whole.channels, rows, {}};
  part.values.reserve(rows.size() * whole.row_length());
  for (const std::uint32_t y : rows) {
    const auto row = std::span(whole.values).subspan(y * whole.row_length(), whole.row_length());
    part.values.insert(part.values.end(), row.begin(), row.end());
  }
  return part;
}

// Its shaders count as judged only in its own case, and not where it is the rival.
const std::vector<Output>& outputs_of(Session& session, const std::string& variant, const RunVariant& run) {
  SharedJob& shared = session.shared;
  if (!shared.outputs.contains(variant)) {
    session.gpu.take_recorded_replacements();
    shared.outputs.emplace(variant, run(variant));
    shared.replacements[variant] = session.gpu.take_recorded_replacements();
  }
  return shared.outputs.at(variant);
}

// Null if the pass has no other variant that the device can run.
const std::vector<Output>* rival_outputs(Session& session, const Pass& pass, const std::string& variant,
                                         const RunVariant& run) {
  for (const std::string& other : pass.variants()) {
    try {
      if (other != variant) return &outputs_of(session, other, run);
    } catch (const gpu::Unsupported&) {
      session.gpu.take_recorded_replacements();
    }
  }
  return nullptr;
}

}  // namespace

std::vector<std::uint32_t> most_different_rows(const Output& one, const Output& other,
                                               std::optional<Format> storage, std::size_t most) {
  constexpr std::size_t block = 64;
  const std::size_t length = one.row_length();
  std::vector<double> largest(one.rows.size());
  parallel_for((largest.size() + block - 1) / block, [&](std::size_t index) {
    for (std::size_t row = index * block; row < std::min((index + 1) * block, largest.size()); ++row) {
      for (std::size_t i = row * length; i < (row + 1) * length; ++i) {
        if (one.values[i] == other.values[i]) continue;
        largest[row] =
            std::max(largest[row], steps_apart(one.values[i], other.values[i], storage, i % one.channels));
      }
    }
  });
  std::vector<std::uint32_t> rows(largest.size());
  std::iota(rows.begin(), rows.end(), 0U);
  std::erase_if(rows, [&](std::uint32_t row) { return largest[row] == 0; });
  const auto kept = static_cast<std::ptrdiff_t>(std::min(most, rows.size()));
  std::partial_sort(rows.begin(), rows.begin() + kept, rows.end(), [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(-largest[a], a) < std::pair(-largest[b], b);
  });
  rows.resize(kept);
  return rows;
}

void cross_check(Trial& trial, const Pass& pass, const std::string& variant, const RunVariant& run,
                 std::uint32_t seed) {
  SharedJob& shared = trial.session().shared;
  const std::optional<Format> storage = storage_of(pass, shared.job);
  const std::vector<Output>& actual = outputs_of(trial.session(), variant, run);
  trial.result().evidence.replacements = shared.replacements.at(variant);
  const std::vector<Output>* rival = rival_outputs(trial.session(), pass, variant, run);

  const HostWork work;
  const Extent size = actual.front().size;
  const std::uint32_t affordable = affordable_rows(size);
  RowSample sample;
  std::vector<std::uint32_t> differing;
  if (rival != nullptr && size.height > 2 * affordable) {
    for (std::size_t stage = 0; stage < actual.size(); ++stage) {
      const std::vector<std::uint32_t> rows =
          most_different_rows(actual[stage], rival->at(stage), storage, affordable / actual.size() + 1);
      differing.insert(differing.end(), rows.begin(), rows.end());
    }
    sample = {affordable, seed, differing};
    trial.note(fmt::format("all rows compared with the other variant, and {} judged by the reference",
                           sample.pick(size.height).size()));
  }
  const Precision precision = precision_of(trial.gpu(), variant);
  if (pass.chained || !shared.expected || shared.blended != precision.blended) {
    shared.expected.reset();
    shared.blended = precision.blended;
    shared.expected = pass.reference(shared.job, {precision, sample, &actual});
  }
  std::vector<Output> judged;
  judged.reserve(shared.expected->size());
  for (const Expected& stage : *shared.expected)
    judged.push_back(rows_of(actual.at(judged.size()), stage.rows));
  // The further runs of a user's pass, of which one may be its picture.
  judged.insert(judged.end(), actual.begin() + std::ssize(judged), actual.end());
  trial.expect_reference(pass, shared.job, *shared.expected, judged);
}

}  // namespace rainbench::conformance
