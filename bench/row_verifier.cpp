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

std::optional<LiveRow::Later> LiveRow::draw_later(gpu::Headless& gpu) const {
  if (!spec.pass->has_plain_clock || job.settings.contains("time")) return std::nullopt;
  Later later{job};
  later.job.settings["time"] = later_time;
  later.outputs = run_kernel(gpu, *spec.pass, later.job, spec.variant).outputs;
  return later;
}

Output LiveRow::picture(std::size_t set, const std::optional<Later>& later) const {
  const std::size_t stage = spec.pass->pictured_stage(job.settings);
  Output timed = std::move(kernel->read(set, {}).at(stage));
  if (spec.pass->implements != nullptr || job.settings.contains("time")) return timed;
  const std::vector<float>& below = (later ? later->outputs.at(stage) : timed).values;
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

  ReferenceRequest request = request_for(live.spec, *gpu_, options_->seed);
  const auto hold_against = [&](const std::vector<Expected>& expected, const std::string& when) {
    const OutputCheck verdict = judge(expected, *request.actual, storage_of(pass, live.job));
    live.row.error_share = std::max(live.row.error_share, verdict.worst.share);
    if (!verdict.passed() && live.row.status == reports::Status::pass) fail(when + verdict.message);
  };
  bool unjudged = false;
  for (const std::size_t set : sets) {
    const std::vector<Output> actual = live.kernel->read(set, request.sample);
    request.actual = &actual;
    const std::vector<Expected> chained =
        pass.chained ? reference_of(pass, live.job, request) : std::vector<Expected>();
    const std::vector<Expected>& expected = pass.chained ? chained : expected_.get();
    hold_against(expected, "");
    live.row.evidence.judged_pass |= shows_own_pass(pass, live.job, expected);
    unjudged = unjudged || judges_nothing(live.job, expected);
  }
  std::set<std::string> replacements = gpu_->take_recorded_replacements();
  if (!unjudged) live.row.evidence.replacements.merge(replacements);
  if (const std::string note = std::string("the output was not judged: ") + judges_nothing_text;
      unjudged && std::ranges::count(live.row.notes, note) == 0)
    live.row.notes.push_back(note);
  if (pass.is_own && pass.writes_image()) {
    const std::optional<LiveRow::Later> later = live.draw_later(*gpu_);
    if (later) {
      request.actual = &later->outputs;
      hold_against(reference_of(pass, later->job, request), fmt::format("at time {}: ", later_time));
    }
    const Output picture = live.picture(sets.back(), later);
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
