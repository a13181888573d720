#include <fmt/core.h>

#include <mutex>

#include "bench/timing/sampler.h"
#include "passes/harness/host_work.h"
#include "reports/results/file.h"
#include "reports/results/units.h"
#include "runner/version.h"
#include "runner/worker/local_worker.h"
#include "runner/worker/worker.h"
#include "support/background.h"
#include "support/os/memory.h"

namespace rainbench {
namespace {

// It touches the device only between a request and its reply.
class Server {
 public:
  // The parent's timeout ends a hang, without touching the hung device.
  Server(const Request& request, std::function<void(const Words&)> send)
      : worker_(
            request, [this](const std::string& text) { warnings_.push_back(text); }, std::chrono::hours(48)),
        send_(std::move(send)) {
    // Any other device has its memory from the host's.
    if (worker_.gpu().info().type == "discrete") os::keep_freed_memory();
  }

  Words answer(const Words& request) {
    const std::string& verb = request[0];
    const bench::Options& options = worker_.request().options;
    if (verb == protocol::describe) return describe();
    if (verb == protocol::list) return joined({protocol::ok}, bench::row_names(options));
    if (verb == protocol::status)
      return joined({protocol::ok, reports::encode(worker_.context())}, std::exchange(warnings_, {}));
    if (verb == protocol::run_case) return run({.kind = Task::Kind::check, .name = request[1]});
    if (verb == protocol::run_job) return run({.kind = Task::Kind::soak, .job = request[1]});
    if (verb == protocol::draw_picture) return run(picture_task(decode_row(request[1], options)));
    if (verb == protocol::run_row) {
      worker_.row_runner().alive = [this](const reports::BenchmarkRow* so_far) {
        send_({protocol::busy, so_far != nullptr ? encode_record(*so_far) : ""});
      };
      return run(row_task(decode_row(request[1], options)));
    }
    if (verb == protocol::check_clock) {
      worker_.row_runner();  // which checks it as it is made
      return {protocol::ok};
    }
    if (verb == protocol::tune) {
      live_.reset();
      kernels::apply_tuning(worker_.gpu().device(), kernels::parse_tuning(request[1]));
      return {protocol::ok};
    }
    if (verb == protocol::open) {
      live_.reset();
      if (rows_.empty()) rows_ = bench::plan_rows(options);
      const auto named = std::ranges::find(rows_, request[1], &bench::RowSpec::name);
      if (named == rows_.end()) return {protocol::unmeasured, "this build has no such row"};
      spec_ = &*named;
    } else if (!live_) {
      throw std::logic_error(fmt::format("the request '{}' is unknown or out of order", verb));
    }
    Words reply;
    const auto unmeasured = worker_.row_runner().failure_of(*spec_, [&] { reply = answer_for_row(request); });
    if (!unmeasured) return reply;
    return {unmeasured->status == reports::Status::skip ? protocol::unmeasured : protocol::wrong,
            unmeasured->reason, unmeasured->requested ? protocol::requested : ""};
  }

 private:
  static Words joined(Words fields, const Words& more) {
    extend(fields, more);
    return fields;
  }

  Words describe() {
    const reports::Context& context = worker_.context();
    return {protocol::ok,
            context.device.type,
            fmt::format("{}, shaders {}, on {}, {}", version_line(), reports::shaders_label(context),
                        reports::device_label(context.device), reports::driver_label(context.device)),
            reports::is_software(context.device) && bench::cpu_clock_is_fine() ? protocol::cpu_clock : "",
            std::to_string(bench::timing_method),
            reports::encode(context),
            protocol::stages};
  }

  Words run(const Task& task) { return {protocol::ok, encode_record(worker_.run(task))}; }

  Words answer_for_row(const Words& request) {
    const std::string& verb = request[0];
    bench::RowRunner& row_runner = worker_.row_runner();
    if (verb == protocol::open) {
      live_ = row_runner.open(*spec_);
      return {protocol::ok, "", reports::encode(live_->row)};
    }
    bench::FrameTimer& timer = *live_->timer;
    const auto with_clock = [&](double time, bool by_cpu) -> Words {
      const char* const elapsed = timer.clock_fault() ? protocol::host_clock : protocol::gpu_clock;
      return {protocol::ok, fmt::format("{}", time), by_cpu ? protocol::cpu_clock : elapsed};
    };
    if (verb == protocol::verify) {
      row_runner.verify(*live_);
      return {live_->row.status == reports::Status::pass ? protocol::ok : protocol::wrong, live_->row.message,
              reports::encode(live_->row)};
    }
    if (verb == protocol::save) {
      const Output picture = live_->picture(timer.run_on_poison().back(), live_->draw_later(worker_.gpu()));
      const HostWork work;
      write_colour(request[1], to_image(picture), Transfer::linear);
      return {protocol::ok};
    }
    if (verb == protocol::estimate) {
      row_runner.await_full_speed();
      return with_clock(timer.estimate_frame(), false);
    }
    if (verb == protocol::record) {
      const Background busy = row_runner.keep_busy();
      const double frame_us = parse_number(request[1], "the frame's time");
      if (request[2] == protocol::host_clock) timer.use_host_clock("the other side has no other");
      timer.record_batches(frame_us, request[2] == protocol::cpu_clock);
      return {protocol::ok};
    }
    if (verb == protocol::stages) {
      live_->row.stages = timer.stages(parse_number(request[1], "the frame's time"));
      return {protocol::ok, "", reports::encode(live_->row)};
    }
    if (verb != protocol::sample) throw std::logic_error(fmt::format("the request '{}' is unknown", verb));
    const bool by_cpu = request[1] == protocol::cpu_clock;
    return with_clock(bench::sample_briefly([&] { return by_cpu ? timer.sample_cpu() : timer.sample(); }),
                      by_cpu);
  }

  Words warnings_;
  LocalWorker worker_;
  std::function<void(const Words&)> send_;
  std::vector<bench::RowSpec> rows_;  // that a gate may open
  const bench::RowSpec* spec_ = nullptr;
  std::optional<bench::LiveRow> live_;
};

}  // namespace

Exit serve(Request request) {
  os::Parent parent;
  std::mutex sending;
  const auto send = [&](const Words& fields) {
    const std::scoped_lock one_line(sending);
    std::fflush(nullptr);  // so that what a driver has printed stays with its case
    parent.send(protocol::encode(fields));
  };
  send({protocol::greeting, protocol::version});
  // Keeps a slow host's reference from counting against --timeout.
  const auto beat = [&] {
    if (HostWork::goes_on()) send({protocol::busy});
    return true;
  };
  const Background heart(beat, std::chrono::milliseconds(250));
  // Outside the try block: after a lost device, the reply must not wait for its destruction.
  std::optional<Server> server;
  try {
    while (const auto line = parent.receive()) {
      const Words fields = protocol::decode(*line);
      const bool loaded = fields[0] == protocol::loaded;
      if (!server) {
        load_suite(request, loaded ? fields[1] : "");
        server.emplace(request, send);
      }
      if (!loaded) send(server->answer(fields));
    }
    return Exit::passed;
  } catch (const std::exception& error) {
    const Failure failure = classify(error);
    // A job that exhausts the host costs its own case, and not the run.
    const Exit exit =
        server && dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? Exit::failed : failure.exit;
    send({protocol::fatal, failure.what(), std::to_string(static_cast<int>(exit))});
    return exit;
  }
}

}  // namespace rainbench
