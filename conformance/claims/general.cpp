#include "conformance/claims/claim.h"
#include "conformance/inputs.h"
#include "kernels/headless/headless.h"
#include "passes/harness/verify.h"
#include "reference/numerics/srgb.h"
#include "reference/numerics/storage.h"

namespace rainbench::conformance {
namespace {

// A batch cannot be cut into short submissions, so heavy frames are recorded anew.
enum class Repeat : std::uint8_t { same_batch, recorded_anew };

// Again on the same buffers, in one submission with other frames as a benchmark does, and on other buffers.
void expect_repeats(Trial& trial, const Kernel& kernel, Repeat repeat) {
  Job job = noisy_inputs({150, 90}, Format::rgba16f);
  if (!kernel.pass.model().is_own)
    job.settings =
        settings_for(kernel.pass.model(), parse_settings("count=6000 radius=0.03 sight=6 players=33"));
  const std::vector<Output> first = trial.run(kernel.pass, job, kernel.variant);
  if (kernel.pass.bar.only_repeats)
    trial.expect_allowed(kernel.pass.reference(job, {.actual = &first}), first, job.format);

  const std::unique_ptr<Prepared> prepared = kernel.pass.prepare(trial.gpu(), job, kernel.variant, 2);
  const auto frames = [&](gpu::Recorder& recorder) {
    for (const std::size_t set : {0, 1}) prepared->record(recorder, set);
    if (!prepared->overwrites_input()) prepared->record(recorder, 0);
  };
  std::optional<gpu::Batch> batch;
  if (repeat == Repeat::same_batch) batch.emplace(trial.gpu().record(frames));
  for (int submission = 0; submission < 2; ++submission) {
    prepared->poison();
    if (batch) {
      trial.gpu().run(*batch);
    } else {
      trial.gpu().run(frames);
    }
    for (const std::size_t set : {0, 1}) {
      const std::vector<Output> again = prepared->read(set, {});
      for (std::size_t stage = 0; stage < first.size(); ++stage) {
        trial.expect_identical(again.at(stage), first[stage], storage_of(kernel.pass, job));
      }
    }
  }
}

void repeats_exactly(Trial& trial, const Kernel& kernel) {
  expect_repeats(trial, kernel, Repeat::same_batch);
}

// Such short loops make a frame crowded. The sums that it is scattered into must not reach the next.
void repeats_exactly_after_overflow(Trial& trial, const Kernel& kernel) {
  for (const std::uint32_t loops : {24, 240}) {
    const auto limits =
        lowered(trial.gpu().device(), [=](gpu::DeviceLimits& each) { each.loop_iterations = loops; });
    expect_repeats(trial, kernel, Repeat::recorded_anew);
  }
}

Claim changes_nothing(const std::string& pass, const std::string& label, const std::string& settings) {
  return {pass, label, [settings](Trial& trial, const Kernel& kernel) {
            const Extent size{131, 97};
            Dice dice("changes nothing");
            std::vector jobs{noisy_inputs(size, Format::rgba8), noisy_inputs(size, Format::rgba16f)};
            jobs.push_back(jobs.back());
            jobs.back().frame = made_frame(Content::extreme, size, Format::rgba16f, dice);
            for (const Job& job : jobs) {
              const Output after = kernel.output(settings, job);
              Output before = to_output(kernel.pass.name, *job.frame);
              for (std::size_t i = 0; i < before.values.size(); ++i) {
                if (after.values.at(i) == 0 &&
                    reference::may_be_flushed(before.values[i], info_of(job.format).channels[i % 4]))
                  before.values[i] = 0;
              }
              trial.expect_identical(after, before, job.format);
            }
          }};
}

// The edge repeats to fill a box, so the last pixel of 5 x 3 is half of its quarter texel, which in turn is
// three quarters of the one sixteenth texel.
void last_pixel_reaches_both_copies(Trial& trial, const Kernel& kernel) {
  const Job job{.frame = painted_frame({5, 3}, Format::rgba16f, [](std::uint32_t x, std::uint32_t y) {
                  return Rgba{x == 4 && y == 2 ? 1.0F : 0.0F, 0, 0, 1};
                })};
  const std::vector<Output> copies = trial.run(kernel.pass, job, kernel.variant);
  trial.expect_near("the first quarter texel", copies.at(0).at(0, 0, 0), 0, 0);
  trial.expect_near("the last quarter texel", copies.at(0).at(1, 0, 0), 0.5, 0x1p-11);
  trial.expect_near("the sixteenth texel", copies.at(1).at(0, 0, 0), 0.375, 0x1p-11);
}

// The mean of the codes would be 128.
void averages_light(Trial& trial, const Kernel& kernel) {
  const Job job{.format = Format::srgb8,
                .frame = painted_frame({16, 16}, Format::srgb8, [](std::uint32_t x, std::uint32_t y) {
                  return Rgba{(x + y) % 2 == 0 ? 1.0F : 0.0F, 0, 0, 1};
                })};
  for (const Output& copy : trial.run(kernel.pass, job, kernel.variant))
    trial.expect_near("the code of the " + copy.name, std::round(255 * srgb_from_light(copy.at(0, 0, 0))),
                      187.5, 0.5);
}

}  // namespace

Claims general_claims() {
  Claims claims{
      {"blur", "last-pixel-reaches-both-copies", last_pixel_reaches_both_copies},
      {"blur", "averages-light-and-not-srgb-codes", averages_light},
      {"rain", "repeats-exactly-with-overfull-bins", repeats_exactly_after_overflow, Suite::quick, true},
      changes_nothing("lens", "dry-glasses-change-nothing", "wetness=0"),
      changes_nothing("splash", "ends-without-a-trace", "age=2.5"),
      changes_nothing("rain", "none-changes-nothing", "count=0"),
      changes_nothing("snow", "none-changes-nothing", "count=0"),
      changes_nothing("emitter", "none-changes-nothing", "count=0"),
      changes_nothing("frame", "idle-changes-nothing", "rain.count=0 splash.age=2.5 lens.wetness=0"),
  };
  for (const Pass& pass : all_passes()) {
    if (pass.repeats_exactly) claims.push_back({pass.name, "repeats-exactly", repeats_exactly});
  }
  return claims;
}

}  // namespace rainbench::conformance
