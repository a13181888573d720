#include "kernels/sheets/sheets.h"
#include "passes/catalogue.h"
#include "passes/harness/image_pass.h"

namespace rainbench {
namespace {

std::vector<Expected> expect_sheets(const Job& job, const ReferenceRequest& request) {
  return one_stage(
      reference::sheets(canvas_of(job, request), *job.streaks, with_settings(SheetsParams{}, job.settings)));
}

using PreparedSheets = PreparedFilter<kernels::Sheets, SheetsParams>;

kernels::Sheets make_sheets(const PreparedSheets::Making& from) {
  return {from.setup, from.job.streaks->texels(), from.job.streaks->size(), from.variant};
}

}  // namespace

Pass sheets_pass() {
  return {.name = "sheets",
          .summary = "a rival of the regions: layers of a streak texture that scroll over the screen",
          .reads{.frame = true, .streaks = true},
          .rows{.technique = "sheets"},
          .implementations = plain_and_tuned(PreparedSheets::preparing({"sheets", make_sheets})),
          .shaders{"sheets_plain", "sheets_tuned"},
          .parameters = parameters_of<SheetsParams>(),
          .workload = frame_workload,
          .reference = expect_sheets};
}

}  // namespace rainbench
