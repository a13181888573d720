#include "conformance/case.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>

#include "conformance/diagnosis.h"
#include "conformance/probes/probe.h"
#include "kernels/headless/headless.h"
#include "reference/params/formats.h"
#include "reference/params/names.h"
#include "support/text.h"

namespace rainbench::conformance {

std::vector<Output> Trial::run(const Pass& pass, const Job& job, const std::string& variant,
                               RowSample sample) {
  KernelRun kernel = run_kernel(gpu(), pass, job, variant, sample);
  for (const std::string& text : kernel.notes) note(text);
  return std::move(kernel.outputs);
}

void Trial::expect_allowed(const std::vector<Expected>& expected, const std::vector<Output>& actual,
                           std::optional<Format> storage) {
  // The pictures and the worst value belong to the failure that the message names: the first.
  if (result_.status == reports::Status::fail) return;
  reports::CaseResult found =
      diagnose(result_.name, expected, actual, judge(expected, actual, storage), session_->out);
  keep_if_worst(*found.worst);
  if (found.status != reports::Status::fail) return;
  fail(found.message);
  result_.pictures = std::move(found.pictures);
}

void Trial::expect_reference(const Pass& pass, const Job& job, const std::vector<Expected>& expected,
                             const std::vector<Output>& actual) {
  if (onlooker != nullptr) onlooker->judged(pass, job, expected, actual);
  expect_allowed(expected, actual, storage_of(pass, job));
  if (result_.status == reports::Status::pass && judges_nothing(job, expected)) {
    result_.status = reports::Status::skip;
    result_.message = judges_nothing_text;
    result_.requested = false;  // no device could do better, so it fails no run
  }
  if (result_.status == reports::Status::skip) result_.worst.reset();
  result_.evidence.judged_pass |= shows_own_pass(pass, job, expected);
  if (!pass.is_own || !pass.writes_image()) return;
  const Output& picture = actual.at(pass.pictured_stage(job.settings));
  if (picture.rows.size() == picture.size.height) result_.evidence.sketch = sketch_of(picture, job);
}

void Trial::expect_identical(const Output& actual, const Output& expected, std::optional<Format> storage) {
  expect_allowed({exactly(expected)}, {actual}, storage);
}

void Trial::expect_near(std::string_view what, double actual, double expected, double bound) {
  const double error = std::abs(actual - expected);
  double share = error == 0 ? 0 : error / bound;
  if (std::isnan(share)) share = std::numeric_limits<double>::infinity();
  if (!result_.worst || share > result_.worst->share) {
    keep_if_worst(
        {.stage = std::string(what), .expected = expected, .actual = actual, .bound = bound, .share = share});
  }
  if (share > 1)
    fail(fmt::format("{} is {:.9g}; expected {:.9g} within {:.3g}", what, actual, expected, bound));
}

void Trial::expect_result(Probed kind, std::size_t index, std::string_view what, double actual,
                          double expected, double bound) {
  allow(kind, index, expected, bound);
  if (onlooker != nullptr && !(std::abs(actual - expected) <= bound)) onlooker->has_seen_fault = true;
  expect_near(what, actual, expected, bound);
}

void Trial::allow(Probed kind, std::size_t index, double value, double bound) const {
  if (onlooker != nullptr) onlooker->allowed(kind, index, value, bound);
}

void Trial::expect_between(std::string_view what, double actual, double low, double high) {
  if (actual >= low && actual <= high) return;
  fail(fmt::format("{} is {:.9g}; expected {:.9g} to {:.9g}", what, actual, low, high));
}

void Trial::expect(bool holds, std::string_view otherwise) {
  if (!holds) fail(otherwise);
}

void Trial::note(const std::string& text) {
  std::vector<std::string>& notes = result_.notes;
  if (std::find(notes.begin(), notes.end(), text) == notes.end()) notes.push_back(text);
}

void Trial::fail(std::string_view message) {
  if (result_.status == reports::Status::fail) return;
  result_.status = reports::Status::fail;
  result_.message = message;
}

void Trial::keep_if_worst(const reports::WorstValue& value) {
  if (result_.status == reports::Status::fail) return;
  if (!result_.worst || value.share > result_.worst->share) result_.worst = value;
}

namespace {

// Vulkan states no bound for a filter's arithmetic, so a device that fails those probes may be in the right.
// Any pass may filter half floats, since its textures hold them. Its frames are in the format that its name
// gives.
bool rests_on_a_coarse_filter(const std::string& name, Session& session) {
  const auto fails = [&](const Case& probe) {
    return probe.name.ends_with("assume") && run_case(probe, session).status == reports::Status::fail;
  };
  return std::ranges::any_of(all_formats(), [&](Format format) {
    if (format != Format::rgba16f && name.find("/" + to_string(format)) == std::string::npos) return false;
    const auto [known, is_new] = session.coarse_filters.emplace(format, false);
    if (is_new) known->second = std::ranges::any_of(filter_probes(format), fails);
    return known->second;
  });
}

}  // namespace

reports::CaseResult run_case(const Case& test, Session& session) {
  const auto start = std::chrono::steady_clock::now();
  Trial trial(session, test.name);
  reports::CaseResult& result = trial.result();
  session.gpu.take_recorded_replacements();
  try {
    const auto recycling = session.gpu.recycle(gpu::Recycler::small_blocks());
    test.run(trial);
  } catch (const gpu::DeviceLost&) {
    throw;
  } catch (const gpu::Unsupported& reason) {
    if (result.status != reports::Status::fail) {
      result.status = reports::Status::skip;
      result.message = reason.what();
    }
  } catch (const gpu::Error& error) {
    trial.fail(error.what());
  }

  result.evidence.replacements.merge(session.gpu.take_recorded_replacements());
  if (result.status == reports::Status::skip) result.evidence = {};
  const std::vector<std::string> messages = session.gpu.take_messages();
  if (!messages.empty()) {
    result.driver_output = join(messages, "\n");
    trial.fail("the validation layer or the driver reported: " + split(messages.front(), '\n').front());
  }
  if (result.status == reports::Status::fail && result.worst &&
      rests_on_a_coarse_filter(test.name, session)) {
    result.message =
        "may not be wrong, since this device filters more coarsely than the bounds assume, which Vulkan "
        "allows: " +
        result.message;
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return std::move(result);
}

Settings parse_settings(std::string_view words) {
  Settings settings;
  for (const std::string& word : split(words, ' ')) {
    if (!word.empty()) assign(settings, word);
  }
  return settings;
}

std::string settings_text(const Settings& settings) {
  return join(mapped(settings, [](const auto& each) { return each.first + '=' + each.second; }), " ");
}

}  // namespace rainbench::conformance
