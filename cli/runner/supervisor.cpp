#include "cli/runner/supervisor.h"

#include "bench/timing/sampler.h"
#include "cli/errors.h"
#include "reports/results/file.h"
#include "reports/results/status.h"

namespace rainbench::cli {
namespace {

using reports::Status;

// Bad input, a full disk or a missing device would stop any other child too.
void throw_if_refused(const protocol::Fields& reply) {
  if (reply[0] == protocol::fatal && exit_of(reply[2]) != Exit::failed)
    throw Failure(exit_of(reply[2]), reply[1]);
}

reports::Context open_device(WorkerLink& link) {
  link.await_greeting();
  const protocol::Fields reply = link.ask({protocol::status});
  throw_if_refused(reply);
  if (!link.alive())
    throw Failure(Exit::no_device, "cannot open the device: " + reply[1] + link.last_words());
  return reports::decode<reports::Context>(reply[1]);
}

Attempt attempt_from(const std::string& name, const protocol::Fields& reply) {
  throw_if_refused(reply);
  if (reply[0] != protocol::ok)
    return {name, reply[2] == protocol::hung ? Status::timeout : Status::crash, reply[1]};
  Attempt attempt{.name = name, .result = decode_record(reply[1])};
  std::visit(
      [&](const auto& result) {
        if constexpr (requires { result.status; }) attempt.status = result.status;
        if constexpr (requires { result.message; }) attempt.message = result.message;
        if constexpr (requires { result.reason; }) attempt.message = result.reason;
      },
      *attempt.result);
  return attempt;
}

}  // namespace

reports::Context identify(const WorkerLaunch& launch) {
  WorkerLink link(launch);
  reports::Context context = open_device(link);
  link.finish();  // a later child, which has done some work, reports a crash here
  return context;
}

Attempt Supervisor::attempt(const std::string& task, const std::string& name,
                            const reports::Context& context) {
  begin(task, name);
  return end(context);
}

void Supervisor::launch() {
  if (link_ && link_->alive()) return;
  link_.emplace(launch_);
  opened_ = false;
}

void Supervisor::open() {
  launch();
  if (!std::exchange(opened_, true)) open_device(*link_);
}

void Supervisor::begin(const std::string& task, const std::string& name) {
  open();
  name_ = name;
  start_ = bench::steady_seconds();
  link_->take_so_far();
  link_->send({task, name});
}

Attempt Supervisor::end(const reports::Context& context) {
  Attempt outcome = attempt_from(name_, link_->receive());
  outcome.seconds = bench::steady_seconds() - start_;
  outcome.output = link_->take_output();
  // This also finds a child that died after its reply, for which the next name is not to blame.
  if (!link_->alive()) return outcome;
  const protocol::Fields status = link_->ask_status(context);
  if (!link_->alive() && !reports::fails(outcome.status)) {
    outcome.status = Status::crash;
    outcome.message = "after its result, " + status[1];
    outcome.output += link_->take_output();
  }
  return outcome;
}

std::optional<Attempt> Supervisor::unfinished() {
  const std::string record = link_->take_so_far();
  if (record.empty()) return std::nullopt;
  Attempt outcome = attempt_from(name_, {protocol::ok, record});
  outcome.seconds = bench::steady_seconds() - start_;
  return outcome;
}

void Supervisor::hang_up() {
  if (link_ && link_->alive()) link_->hang_up();
}

std::optional<Attempt> Supervisor::finish() {
  const std::string fault = link_ && link_->alive() ? link_->finish() : "";
  if (fault.empty()) return std::nullopt;
  return Attempt{name_, Status::crash, fault, link_->take_output()};
}

}  // namespace rainbench::cli
