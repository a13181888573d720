#include "bench/row_verifier.h"

#include <algorithm>
#include <utility>

#include "passes/harness/host_work.h"
#include "passes/harness/verify.h"

namespace rainbench::bench {
namespace {

constexpr std::uint32_t checked_image_rows = 48;
constexpr std::uint32_t checked_table_rows = 2048;

std::vector<Expected> reference_of(const Pass& pass, const Job& job, const ReferenceRequest& request) {
  const HostWork work;
  return pass.reference(job, request);
}

}  // namespace

ReferenceRequest RowVerifier::request_for(const Pass& pass) const {
  return {precision_of(*gpu_), {pass.writes_image() ? checked_image_rows : checked_table_rows, seed_}};
}

void RowVerifier::look_ahead(const LiveRow& live) {
  const Pass* pass = live.spec.pass;
  if (pass->chained || (known_ && known_->same_job(live.spec))) return;
  Job job = live.job;
  job.pool.reset();  // the device's objects stay with this thread
  expected_ = std::async(std::launch::async, [pass, job, request = request_for(*pass)]() mutable {
    return reference_of(*pass, std::exchange(job, {}), request);
  });
  known_ = live.spec;
}

void RowVerifier::wait() const {
  if (expected_.valid()) expected_.wait();
}

void RowVerifier::verify(LiveRow& live) {
  const Pass& pass = *live.spec.pass;
  look_ahead(live);
  std::vector<std::size_t> sets = live.timer->run_on_poison();
  // A chain's check reads whole frames back and needs a reference of its own.
  if (pass.chained) sets = {sets.back()};

  for (const std::size_t set : sets) {
    ReferenceRequest request = request_for(pass);
    const std::vector<Output> actual = live.kernel->read(set, request.sample);
    request.actual = &actual;
    const std::optional<Format> storage = storage_of(pass, live.job);
    const std::vector<Expected> chained =
        pass.chained ? reference_of(pass, live.job, request) : std::vector<Expected>();
    const std::vector<Expected>& expected = pass.chained ? chained : expected_.get();
    const OutputCheck verdict = judge(expected, actual, storage);
    live.row.evidence.judged_pass |= shows_own_pass(pass, live.job, expected);
    live.row.error_share = std::max(live.row.error_share, verdict.worst.share);
    if (!verdict.passed()) {
      live.row.status = reports::Status::fail;
      live.row.message = verdict.message;
    }
  }
  live.row.evidence.replacements.merge(gpu_->take_recorded_replacements());
  if (pass.is_own) {
    const Sketch& sketch = live.row.evidence.sketch.emplace(sketch_of(live.picture(), live.job));
    if (live.row.status == reports::Status::pass && !sketch.is_finite(!pass.bar.ignore_alpha)) {
      live.row.status = reports::Status::fail;
      live.row.message = "outside the sampled rows, values are NaN or infinite, or were never written";
    }
  }
  if (const std::vector<std::string> messages = gpu_->take_messages(); !messages.empty()) {
    live.row.status = reports::Status::fail;
    if (!live.row.message.empty()) live.row.message += "; ";
    live.row.message += "the validation layer or driver reported: " + messages.front();
  }
}

}  // namespace rainbench::bench
