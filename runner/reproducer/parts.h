#pragma once

#include <filesystem>
#include <map>

#include "conformance/onlooker.h"
#include "kernels/gpu/trace.h"
#include "runner/request.h"

// The parts of a reproducer.
namespace rainbench::reproducer {

using gpu::Trace;

// Makes the steps that ask of a replay what the case asks of its values.
class Checks : public conformance::Onlooker {
 public:
  explicit Checks(const Trace& trace) : trace_(&trace) {}

  void judged(const Pass& pass, const Job& job, const std::vector<Expected>& expected,
              const std::vector<Output>& actual) override;
  void allowed(conformance::Probed kind, std::size_t index, double value, double bound) override;
  void finish();  // after the case

  std::multimap<std::size_t, Trace::Step> inserted;  // reads and captured inputs, before these steps
  std::vector<Trace::Step> verdicts;                 // they come last
  bool blended = false;                              // some bounds rest on the device's sub-pixel bits
  std::string held_stage;                            // of a chain
  std::string expectation =                          // in words
      "Each value is computed on the CPU. It may be off by what Vulkan's rules of precision allow the "
      "operations\n"
      "behind it, and by a rounding for each filtered sample, on whose arithmetic Vulkan is silent.";

 private:
  using Reads = std::vector<const Trace::Read*>;

  [[nodiscard]] Reads reads_of(const std::string& name) const;
  [[nodiscard]] const Trace::Read& result_of(const std::string& name) const;
  std::string fetch(const Trace::Read& read, std::optional<std::size_t> position = {});
  void expect_stage(const Expected& expected, const std::string& output,
                    std::optional<std::size_t> start = {});
  void expect_of_runs(const Pass& pass);
  void expect_of_frame(const Job& job, const std::vector<Expected>& expected,
                       const std::vector<Output>& actual);
  [[nodiscard]] std::optional<std::size_t> start_of(std::size_t stage, std::size_t end) const;
  void capture_input(std::size_t stage, std::size_t start, const Trace::Read& frame, bool with_copies);

  const Trace* trace_;
  std::size_t first_read_ = 0;  // since the last judgement
  std::size_t fetched_ = 0;
  std::map<std::pair<std::size_t, conformance::Probed>, std::string> probed_;  // the records for each read
};

using Shaders = std::vector<const Trace::Object*>;

// Writes steps.txt and its data, with only what the checks depend on. Gives the shaders among that.
Shaders write_script(const Trace& trace, const Checks& checks, const Request& request, gpu::Device& device,
                     const std::filesystem::path& folder);

// Writes each as SPIR-V, as text and as source, and gives a line on each for the README.
Words write_shaders(const Shaders& shaders, const Request& request, gpu::Device& device,
                    const std::filesystem::path& folder);

// repro.c, and the shaders of passes/. Defined in a file that the build writes.
std::string_view embedded_text(std::string_view name);

}  // namespace rainbench::reproducer
