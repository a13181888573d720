#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "conformance/onlooker.h"
#include "passes/harness/suite.h"
#include "reports/results/results.h"

namespace rainbench::conformance {

// The last job and its reference, kept because the variants of a case run one after the other.
struct SharedJob {
  std::string key;
  Job job;
  std::optional<std::vector<Expected>> expected;
  bool blended = false;     // whether that allows for blending
  std::vector<Output> fed;  // the stages of a chain from which `expected` was computed
  std::map<std::string, std::vector<Output>> outputs;         // by variant, where variants are compared
  std::map<std::string, std::set<std::string>> replacements;  // that made each of those
  std::map<std::string, double> seconds;
};

// What the cases of one run have in common.
struct Session {
  gpu::Headless& gpu;
  const SuiteOptions& options;
  Sources& sources;
  std::filesystem::path out;
  SharedJob shared;
  std::map<Format, bool> coarse_filters;  // probed when values are first wrong
};

// One run of one case. A broken expectation fails the case, which goes on.
class Trial {
 public:
  Trial(Session& session, const std::string& name) : session_(&session), result_{.name = name} {}

  [[nodiscard]] Session& session() const { return *session_; }
  [[nodiscard]] gpu::Headless& gpu() const { return session_->gpu; }
  [[nodiscard]] reports::CaseResult& result() { return result_; }

  // Runs a kernel once, and notes its splits and fallbacks.
  std::vector<Output> run(const Pass& pass, const Job& job, const std::string& variant,
                          RowSample sample = {});

  // Judges every value, and writes a failure's pictures.
  void expect_allowed(const std::vector<Expected>& expected, const std::vector<Output>& actual,
                      std::optional<Format> storage);
  // The same against the pass's reference, which is what a user's own pass must be shown to meet. Skips a
  // case that it cannot judge.
  void expect_reference(const Pass& pass, const Job& job, const std::vector<Expected>& expected,
                        const std::vector<Output>& actual);
  void expect_identical(const Output& actual, const Output& expected, std::optional<Format> storage);

  void expect_near(std::string_view what, double actual, double expected, double bound);
  // That, for the value at `index` in what a probe read last. allow() only tells an onlooker what would do
  // too.
  void expect_result(Probed kind, std::size_t index, std::string_view what, double actual, double expected,
                     double bound = 0);
  void allow(Probed kind, std::size_t index, double value, double bound = 0) const;
  void expect_between(std::string_view what, double actual, double low, double high);
  void expect(bool holds, std::string_view otherwise);

  void note(const std::string& text);
  void fail(std::string_view message);

  Onlooker* onlooker = nullptr;

 private:
  void keep_if_worst(const reports::WorstValue& value);

  Session* session_;
  reports::CaseResult result_;
};

struct Case {
  std::string name;
  std::function<void(Trial&)> run;
  const Pass* pass = nullptr;   // none for a probe
  std::string job;              // equal for the variants that share a reference
  bool takes_settings = false;  // the user's
};
using Cases = std::vector<Case>;

// Throws gpu::DeviceLost, or InputError for a file that cannot be written.
reports::CaseResult run_case(const Case& test, Session& session);

// "wetness=0.5 edge=0.002", and back.
Settings parse_settings(std::string_view words);
std::string settings_text(const Settings& settings);

}  // namespace rainbench::conformance
