// Judges what a row's timed batches write.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "bench/row_runner.h"
#include "passes/harness/host_work.h"
#include "passes/harness/transfer.h"
#include "passes/harness/verify.h"
#include "reference/params/formats.h"

namespace rainbench::bench {
namespace {

ReferenceRequest request_for(const RowSpec& spec, gpu::Headless& gpu, std::uint32_t seed) {
  const std::uint32_t checked_rows = spec.pass->writes_image() ? 48 : 2048;
  return {precision_of(gpu, spec.variant), {checked_rows, seed}};
}

std::vector<Expected> reference_of(const Pass& pass, const Job& job, const ReferenceRequest& request) {
  const HostWork work;
  return pass.reference(job, request);
}

// In a format of floats, what is unwritten is NaN.
bool has_unwritten_code(const Output& picture, Format format) {
  for (std::size_t at = 0; at < picture.values.size() && !info_of(format).channels[0].is_float(); at += 4) {
    if (holds_poison(std::span(picture.values).subspan(at).first<4>(), format)) return true;
  }
  return false;
}

}  // namespace

Output LiveRow::picture(gpu::Headless& gpu, const LookAtRun& at_later) const {
  const Pass& pass = *spec.pass;
  const std::size_t stage = pass.pictured_stage(job.settings);
  Output timed = std::move(kernel->read(timer->run_on_poison().back(), {}).at(stage));
  if (pass.implements != nullptr || job.settings.contains("time")) return timed;
  std::vector<float> below = timed.values;
  if (pass.has_plain_clock()) {
    Job later = job;
    later.settings["time"] = later_time;
    std::vector<Output> outputs = run_kernel(gpu, pass, later, spec.variant).outputs;
    if (at_later) at_later(later, outputs);
    below = std::move(outputs.at(stage).values);
  }
  Output both = Output::blank(timed.name, {timed.size.width, 2 * timed.size.height}, timed.channels, {});
  std::ranges::copy(below, std::ranges::copy(timed.values, both.values.begin()).out);
  return both;
}

void RowRunner::look_ahead(const LiveRow& live) {
  const Pass* pass = live.spec.pass;
  if (pass->chained || (known_ && known_->same_job(live.spec))) return;
  Job job = live.job;
  job.pool.reset();  // the device's objects stay with this thread
  const ReferenceRequest request = request_for(live.spec, *gpu_, options_->seed);
  expected_ = std::async(std::launch::async,
                         [=]() mutable { return reference_of(*pass, std::exchange(job, {}), request); });
  known_ = live.spec;
}

void RowRunner::verify(LiveRow& live) {
  const Background busy = keep_busy();
  const Pass& pass = *live.spec.pass;
  const auto fail = [&](const std::string& message) {
    live.row.status = reports::Status::fail;
    live.row.message = message;
  };
  look_ahead(live);
  std::vector<std::size_t> sets = live.timer->run_on_poison();
  // A chain's check reads whole frames back and needs a reference of its own.
  if (pass.chained) sets = {sets.back()};

  bool unjudged = false;
  for (const std::size_t set : sets) {
    ReferenceRequest request = request_for(live.spec, *gpu_, options_->seed);
    const std::vector<Output> actual = live.kernel->read(set, request.sample);
    request.actual = &actual;
    const std::vector<Expected> chained =
        pass.chained ? reference_of(pass, live.job, request) : std::vector<Expected>();
    const std::vector<Expected>& expected = pass.chained ? chained : expected_.get();
    const OutputCheck verdict = judge(expected, actual, storage_of(pass, live.job));
    live.row.evidence.judged_pass |= shows_own_pass(pass, live.job, expected);
    live.row.error_share = std::max(live.row.error_share, verdict.worst.share);
    if (!verdict.passed()) fail(verdict.message);
    unjudged = unjudged || judges_nothing(live.job, expected);
  }
  std::set<std::string> replacements = gpu_->take_recorded_replacements();
  if (!unjudged) live.row.evidence.replacements.merge(replacements);
  if (const std::string note = std::string("the output was not judged: ") + judges_nothing_text;
      unjudged && std::ranges::count(live.row.notes, note) == 0)
    live.row.notes.push_back(note);
  if (pass.is_own && pass.writes_image()) {
    const Output picture = live.picture(*gpu_, [&](const Job& later, const std::vector<Output>& actual) {
      ReferenceRequest request = request_for(live.spec, *gpu_, options_->seed);
      request.actual = &actual;
      const OutputCheck verdict = judge(reference_of(pass, later, request), actual, later.format);
      if (!verdict.passed() && live.row.status == reports::Status::pass)
        fail(fmt::format("at time {}: {}", later_time, verdict.message));
    });
    const Sketch& sketch = live.row.evidence.sketch.emplace(sketch_of(picture, live.job));
    if (live.row.status == reports::Status::pass &&
        (!sketch.is_finite(!pass.bar.ignore_alpha) || has_unwritten_code(picture, live.job.format)))
      fail("outside the sampled rows, values are NaN or infinite, or were never written");
  }
  const std::string earlier = live.row.message.empty() ? "" : live.row.message + "; ";
  if (const std::vector<std::string> messages = gpu_->take_messages(); !messages.empty())
    fail(earlier + "the validation layer or driver reported: " + messages.front());
}

}  // namespace rainbench::bench
