// The child of `run`, `conform`, `bench` and `gate`: the only one of their processes that opens a device.
#include <fmt/core.h>

#include <cmath>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "bench/timing/sampler.h"
#include "cli/commands/commands.h"
#include "cli/errors.h"
#include "cli/flags/budget.h"
#include "cli/flags/selection.h"
#include "cli/rig.h"
#include "cli/runner/protocol.h"
#include "cli/runner/records.h"
#include "cli/version.h"
#include "conformance/soak/run.h"
#include "passes/harness/host_work.h"
#include "passes/harness/verify.h"
#include "reports/results/file.h"
#include "reports/results/units.h"
#include "support/os/memory.h"
#include "support/os/process.h"

namespace rainbench::cli {
namespace {

using protocol::Fields;

// Small enough for a report to embed.
Extent picture_size(Extent own) {
  const double scale = std::min(1.0, 1280.0 / std::max(own.width, own.height));
  const auto side = [&](std::uint32_t pixels) {
    return static_cast<std::uint32_t>(std::max(1.0, std::round(pixels * scale)));
  };
  return {side(own.width), side(own.height)};
}

// It touches the device only between a request and its reply.
class Worker {
 public:
  // The parent's timeout ends a hang, without touching the hung device.
  Worker(const Arguments& arguments, std::function<void(const Fields&)> send)
      : rig_(
            arguments, [this](const std::string& text) { warnings_.push_back(text); },
            std::chrono::hours(48)),
        out_(arguments.text("--out").value_or(".")),
        send_(std::move(send)) {
    // Any other device has its memory from the host's.
    if (rig_.gpu().info().type == "discrete") os::keep_freed_memory();
  }

  Fields answer(Fields request) {
    request.resize(std::max<std::size_t>(request.size(), 3));
    const std::string& verb = request[0];
    if (verb == protocol::describe) return describe();
    if (verb == protocol::list) return ok_with(bench::row_names(rig_.options()));
    if (verb == protocol::try_row) return {protocol::ok, encode_record(measure(request[1], true))};
    if (verb == protocol::status) {
      warnings_.insert(warnings_.begin(), reports::encode(rig_.context()));
      return ok_with(std::exchange(warnings_, {}));
    }
    if (verb == protocol::run_case || verb == protocol::run_row || verb == protocol::draw_picture)
      return {protocol::ok, encode_record(run(verb, request[1]))};
    if (verb == protocol::run_job)
      return {protocol::ok,
              encode_record(rig_.run(conformance::case_of(conformance::parse_recipe(request[1])), out_))};
    if (verb == protocol::check_clock) {
      rig_.workbench();
      return {protocol::ok};
    }
    if (verb == protocol::tune) {
      live_.reset();
      kernels::apply_tuning(rig_.gpu().device(), kernels::parse_tuning(request[1]));
      return {protocol::ok};
    }
    if (verb == protocol::open) {
      live_.reset();
      const auto named = std::ranges::find(rig_.rows(), request[1], &bench::RowSpec::name);
      if (named == rig_.rows().end()) return {protocol::unmeasured, "this build has no such row"};
      spec_ = &*named;
    } else if (!live_) {
      throw std::logic_error(fmt::format("the request '{}' is unknown or out of order", verb));
    }
    Fields reply;
    const auto unmeasured = bench::attempt_row(*spec_, [&] { reply = answer_for_row(request); });
    if (!unmeasured) return reply;
    rig_.gpu().take_messages();
    const char* const otherwise = unmeasured->waived ? protocol::waived : "";
    return {unmeasured->status == reports::Status::skip ? protocol::unmeasured : protocol::wrong,
            unmeasured->reason, unmeasured->requested ? protocol::requested : otherwise};
  }

 private:
  static Fields ok_with(Fields fields) {
    fields.insert(fields.begin(), protocol::ok);
    return fields;
  }

  Fields describe() {
    const reports::Context context = rig_.context();
    return {protocol::ok,
            context.device.type,
            fmt::format("{}, shaders {}, on {}, {}", version_line(), reports::shaders_label(context),
                        reports::device_label(context.device), reports::driver_label(context.device)),
            reports::is_software(context.device) && bench::cpu_clock_is_fine() ? protocol::cpu_clock : "",
            std::to_string(bench::timing_method),
            reports::encode(context)};
  }

  Record run(const std::string& verb, const std::string& name) {
    if (verb == protocol::draw_picture) return draw_picture(name);
    if (verb == protocol::run_row) return measure(name, false);
    const auto named = std::ranges::find(rig_.cases(), name, &conformance::Case::name);
    if (named == rig_.cases().end()) throw std::logic_error("there is no case " + name);
    return rig_.run(*named, out_);
  }

  Record measure(const std::string& name, bool rough) {
    bench::RowSpec spec = bench::row_named(rig_.options(), name);
    spec.rough = rough;
    rig_.workbench().alive = [this] { send_({protocol::busy}); };
    rig_.workbench().so_far = [this](const Record& row) { send_({protocol::busy, encode_record(row)}); };
    return std::visit([](const auto& row) { return Record(row); }, rig_.workbench().attempt(spec));
  }

  Record draw_picture(const std::string& name) {
    const Pass& pass = find_pass(pass_of(name));
    const reports::Picture picture{picture_subject(name), picture_path(name)};
    const bench::RowSpec shown =
        picture.title != pass.name
            ? bench::row_named(rig_.options(), picture.title)
            : bench::RowSpec{.variant = pass.usual(),
                             .size = rig_.sources().own_size().value_or(Extent{1280, 720}),
                             .settings = settings_for(pass, rig_.options().suite.settings)};
    const reports::CaseResult result = rig_.run(
        {name,
         [&](conformance::Trial& trial) {
           const Job job = rig_.sources().job(pass, shown.settings, picture_size(*shown.size), shown.format);
           write_colour(out_ / picture.path,
                        to_image(trial.run(pass, job, shown.variant).at(pass.shown_stage(job.settings))),
                        Transfer::srgb);
         }},
        out_);
    return result.status == reports::Status::pass ? Record(picture) : result;
  }

  Fields answer_for_row(const Fields& request) {
    const std::string& verb = request[0];
    bench::Workbench& workbench = rig_.workbench();
    if (verb == protocol::open) {
      live_ = workbench.open(*spec_);
      return {protocol::ok, "", reports::encode(live_->row)};
    }
    bench::FrameTimer& timer = *live_->timer;
    const auto elapsed_clock = [&] {
      return timer.clock_fault() ? protocol::host_clock : protocol::gpu_clock;
    };
    if (verb == protocol::verify) {
      workbench.verify(*live_);
      return {live_->row.status == reports::Status::pass ? protocol::ok : protocol::wrong, live_->row.message,
              reports::encode(live_->row)};
    }
    if (verb == protocol::save) {
      const Output picture = live_->picture();
      const HostWork work;
      write_colour(request[1], to_image(picture), Transfer::linear);
      return {protocol::ok};
    }
    if (verb == protocol::estimate) {
      workbench.await_full_speed();
      return {protocol::ok, fmt::format("{}", timer.estimate_frame()), elapsed_clock()};
    }
    if (verb == protocol::record) {
      const std::jthread busy = workbench.keep_busy();
      const double frame_us = parse_number(request[1], "the frame's time");
      if (request[2] == protocol::host_clock) timer.use_host_clock("the other side has no other");
      request[2] == protocol::cpu_clock ? timer.record_cpu_batches(frame_us) : timer.record_batches(frame_us);
      return {protocol::ok};
    }
    if (verb != protocol::sample) throw std::logic_error(fmt::format("the request '{}' is unknown", verb));
    const bool by_cpu = request[1] == protocol::cpu_clock;
    const double time = bench::sample_briefly([&] { return by_cpu ? timer.sample_cpu() : timer.sample(); });
    return {protocol::ok, fmt::format("{}", time), by_cpu ? protocol::cpu_clock : elapsed_clock()};
  }

  Fields warnings_;
  Rig rig_;
  std::filesystem::path out_;
  std::function<void(const Fields&)> send_;
  const bench::RowSpec* spec_ = nullptr;
  std::optional<bench::LiveRow> live_;
};

Exit serve(const Arguments& arguments) {
  os::Parent parent;
  std::mutex sending;
  const auto send = [&](const Fields& fields) {
    const std::scoped_lock one_line(sending);
    std::fflush(nullptr);  // so that what a driver has printed stays with its case
    parent.send(protocol::encode(fields));
  };
  send({protocol::greeting, protocol::version});
  // Keeps a slow host's reference from counting against --timeout.
  const auto beat = [&](const std::stop_token& stop) {
    std::mutex idle;
    std::unique_lock lock(idle);
    std::condition_variable_any timer;
    while (
        !timer.wait_for(lock, stop, std::chrono::milliseconds(250), [&] { return stop.stop_requested(); })) {
      if (HostWork::goes_on()) send({protocol::busy});
    }
  };
  const std::jthread heart(beat);
  // Outside the try block: after a lost device, the reply must not wait for its destruction.
  std::optional<Worker> worker;
  try {
    worker.emplace(arguments, send);
    while (const auto line = parent.receive()) send(worker->answer(protocol::decode(*line)));
    return Exit::passed;
  } catch (const std::exception& error) {
    const Failure failure = classify(error);
    // A job that exhausts the host costs its own case, and not the run.
    const Exit exit =
        worker && dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? Exit::failed : failure.exit();
    send({protocol::fatal, failure.what(), std::to_string(static_cast<int>(exit))});
    return exit;
  }
}

}  // namespace

Command worker_command() {
  std::vector<FlagGroup> groups = rig_flags();
  groups.push_back(over_time_flags());
  groups.push_back({"Output", {{"--out", "DIR", "Where pictures go"}}});
  return {
      .name = protocol::worker_command, .groups = groups, .run = serve, .bar_serves = BarServes::anything};
}

}  // namespace rainbench::cli
