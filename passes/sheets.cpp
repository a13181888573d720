#include "reference/sheets.h"

#include "kernels/sheets/sheets.h"
#include "passes/catalogue.h"
#include "passes/harness/image_pass.h"

namespace rainbench {
namespace {

std::vector<Expected> expect_sheets(const Job& job, const ReferenceRequest& request) {
  return one_stage(
      reference::sheets(canvas_of(job, request), *job.streaks, with_settings(SheetsParams{}, job.settings)));
}

std::unique_ptr<Prepared> prepare_sheets(gpu::Headless& gpu, const Job& job, Variant variant,
                                         std::size_t sets) {
  return std::make_unique<PreparedFilter<kernels::Sheets, SheetsParams>>(
      "sheets", gpu, job, sets, [&](gpu::Recorder& setup, const auto&...) {
        return kernels::Sheets(setup, job.streaks->texels(), job.streaks->size(), variant);
      });
}

}  // namespace

Pass sheets_pass() {
  return {.name = "sheets",
          .summary = "a rival of the regions: layers of a streak texture that scroll over the screen",
          .reads{.frame = true, .streaks = true},
          .rows{.technique = "sheets"},
          .implementations = plain_and_tuned(prepare_sheets),
          .shaders{"sheets_plain", "sheets_tuned"},
          .parameters = parameters_of<SheetsParams>(),
          .workload = frame_workload,
          .reference = expect_sheets};
}

}  // namespace rainbench
