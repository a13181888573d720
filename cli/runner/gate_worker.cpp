#include <fmt/core.h>

#include "bench/timing/sampler.h"
#include "bench/workbench.h"
#include "cli/commands/commands.h"
#include "cli/errors.h"
#include "cli/runner/gate_protocol.h"
#include "cli/runner/work_digest.h"
#include "cli/version.h"
#include "passes/harness/replacement_shaders.h"
#include "reports/results/file.h"
#include "reports/tables/units.h"
#include "support/error.h"
#include "support/os/process.h"

namespace rainbench::cli {
namespace {

// The gate's own timeout ends a hang, however long the user has made it.
gpu::HeadlessOptions patient_device(const Arguments& arguments) {
  gpu::HeadlessOptions device = read_device(arguments);
  device.wait_limit += std::chrono::hours(24);
  return device;
}

// One side of a gate. It touches the device only between a request and its reply.
class GateWorker {
 public:
  using Fields = gate_protocol::Fields;

  explicit GateWorker(const Arguments& arguments)
      : device_options_(patient_device(arguments)),
        sources_(read_sources(arguments)),
        gpu_(device_options_),
        options_(read_bench(arguments, gpu_.info().software())),
        specs_(bench::plan_rows(options_)) {}

  Fields answer(const Fields& request) {
    const std::string& verb = request.front();
    if (verb == gate_protocol::describe) return describe();
    if (verb == gate_protocol::list) return list();
    if (verb == gate_protocol::check_clock) {
      workbench_.emplace(gpu_, options_.suite, sources_);
      return {gate_protocol::ok};
    }
    Fields reply;
    if (verb == gate_protocol::open && request.size() > 1) {
      live_.reset();
      const auto named = std::ranges::find(specs_, request[1], &bench::RowSpec::name);
      if (named == specs_.end()) return {gate_protocol::unmeasured, "this build has no such row"};
      spec_ = &*named;
    }
    if (spec_ == nullptr)
      throw std::logic_error(fmt::format("the request '{}' is unknown or out of order", verb));
    const auto unmeasured = bench::attempt_row(*spec_, [&] { reply = answer_for_row(request); });
    if (!unmeasured) return reply;
    gpu_.take_messages();
    return {unmeasured->status == reports::Status::skip ? gate_protocol::unmeasured : gate_protocol::wrong,
            unmeasured->reason, unmeasured->requested ? gate_protocol::requested : ""};
  }

 private:
  [[nodiscard]] Fields describe() const {
    const reports::DeviceIdentity device = identity_of(gpu_.info());
    return {gate_protocol::ok, device.type,
            fmt::format("{}, shaders {}, on {}, {}", version_line(), shader_hash(device_options_.shaders),
                        reports::device_label(device), reports::driver_label(device)),
            gpu_.info().software() && bench::cpu_clock_is_fine() ? gate_protocol::cpu_clock : "",
            std::to_string(bench::latest_method)};
  }

  [[nodiscard]] Fields list() const {
    Fields reply{gate_protocol::ok};
    for (const bench::RowSpec& spec : specs_) reply.push_back(spec.name());
    return reply;
  }

  static Fields sample(bench::FrameTimer& timer, bool by_cpu) {
    const double time = bench::sample_briefly([&] { return by_cpu ? timer.sample_cpu() : timer.sample(); });
    const char* elapsed_clock = timer.clock_fault() ? gate_protocol::host_clock : gate_protocol::gpu_clock;
    return {gate_protocol::ok, fmt::format("{}", time), by_cpu ? gate_protocol::cpu_clock : elapsed_clock};
  }

  Fields answer_for_row(const Fields& request) {
    const std::string& verb = request.front();
    if (verb == gate_protocol::open && request.size() > 1 && workbench_) {
      live_ = workbench_->open(*spec_,
                               request.size() > 2 ? parse_whole(request[2], "the method", 1, UINT32_MAX) : 1);
      const std::string frame_hash =
          sources_.input_hash(*spec_->pass, spec_->size.value_or(Extent{1, 1}), spec_->format);
      return {gate_protocol::ok, work_digest(live_->row, frame_hash), reports::encode(live_->row)};
    }
    if (verb == gate_protocol::verify && live_) {
      workbench_->verify(*live_);
      return {live_->row.status == reports::Status::pass ? gate_protocol::ok : gate_protocol::wrong,
              live_->row.message};
    }
    if (verb == gate_protocol::estimate && live_) {
      workbench_->await_full_speed();
      return {gate_protocol::ok, fmt::format("{}", live_->timer->estimate_frame())};
    }
    if (verb == gate_protocol::record && request.size() > 1 && live_) {
      const std::jthread busy = workbench_->keep_busy();
      live_->timer->record_batches(parse_number(request[1], "the frame's time"));
      return {gate_protocol::ok};
    }
    if (verb == gate_protocol::sample && live_) {
      return sample(*live_->timer, request.size() > 1 && request[1] == gate_protocol::cpu_clock);
    }
    throw std::logic_error(fmt::format("the request '{}' is unknown or out of order", verb));
  }

  gpu::HeadlessOptions device_options_;
  Sources sources_;
  gpu::Headless gpu_;
  bench::Options options_;
  std::vector<bench::RowSpec> specs_;
  std::optional<bench::Workbench> workbench_;
  const bench::RowSpec* spec_ = nullptr;
  std::optional<bench::LiveRow> live_;
};

Exit serve_gate(const Arguments& arguments) {
  os::Parent parent;
  parent.send(gate_protocol::encode({gate_protocol::greeting, gate_protocol::version}));
  // Outside the try block: after a lost device, the reply must not wait for its destruction.
  std::optional<GateWorker> worker;
  try {
    worker.emplace(arguments);
    while (const auto request = parent.receive()) {
      parent.send(gate_protocol::encode(worker->answer(gate_protocol::decode(*request))));
    }
    return Exit::passed;
  } catch (const std::exception& error) {
    const Failure failure = classify(error);
    parent.send(gate_protocol::encode(
        {gate_protocol::fatal, failure.what(), std::to_string(static_cast<int>(failure.exit()))}));
    return failure.exit();
  }
}

}  // namespace

Command gate_worker_command() {
  return {.name = gate_protocol::worker_command, .groups = gate_protocol::worker_flags(), .run = serve_gate};
}

}  // namespace rainbench::cli
