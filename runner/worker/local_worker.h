#pragma once

#include "bench/row_runner.h"
#include "runner/request.h"

namespace rainbench {

// Runs tasks in this process. The device is opened when it is first needed, so listing a named suite opens
// none.
class LocalWorker {
 public:
  // Of a request after load_suite(). A wait for the device that outlasts `patience` counts as a hang.
  LocalWorker(Request request, Sources::Warn warn, std::chrono::seconds patience);

  [[nodiscard]] const Request& request() const { return request_; }        // with its suite settled
  [[nodiscard]] const std::string& left_out() const { return left_out_; }  // by that
  const reports::Context& context();
  const conformance::Cases& cases();
  gpu::Headless& gpu() { return gpu_ ? *gpu_ : gpu_.emplace(request_.device); }
  bench::RowRunner& row_runner();

  // Pictures go below the request's `out`.
  Record run(const Task& task);

 private:
  reports::CaseResult run_case(const conformance::Case& test);
  Record draw(const Task& task);

  Request request_;
  Sources sources_;
  std::optional<gpu::Headless> gpu_;
  std::optional<reports::Context> context_;
  std::string left_out_;
  conformance::Cases cases_;
  std::optional<conformance::Session> session_;
  std::optional<bench::RowRunner> row_runner_;
};

}  // namespace rainbench
