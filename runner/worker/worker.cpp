#include "runner/worker/worker.h"

#include <fmt/core.h>

#include <utility>

#include "reports/results/file.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "runner/output/console.h"
#include "support/os/signals.h"

namespace rainbench {
namespace {

using reports::Status;
using Event = os::Child::Event;

// Bad input, a full disk or a missing device would stop any other worker too.
void throw_if_refused(const Outcome& outcome) {
  if (outcome.status == Status::crash && exit_of(outcome) != Exit::failed)
    throw Failure(exit_of(outcome), outcome.message);
}

WorkerLaunch own_worker(const Request& request, const Words& words, const char* role,
                        const Words& environment) {
  Words command{os::own_executable().string(), protocol::worker_command};
  extend(command, words);
  return {role, command, environment, request.timeout_seconds, loaded_text(request)};
}

Words request_for(const Task& task) {
  if (task.kind == Task::Kind::check) return {protocol::run_case, task.name};
  if (task.kind == Task::Kind::soak) return {protocol::run_job, task.job};
  return {task.kind == Task::Kind::time ? protocol::run_row : protocol::draw_picture, encode_row(task.row)};
}

}  // namespace

WorkerLaunch task_worker(const Request& request, const char* role, const Words& environment) {
  Words words = job_words(request);
  extend(words, request.words.axes);
  return own_worker(request, words, role, environment);
}

Exit exit_of(const Outcome& outcome) {
  if (outcome.reply[2] == "2") return Exit::bad_input;
  return outcome.reply[2] == "3" ? Exit::no_device : Exit::failed;
}

reports::Context identify(const Request& request) {
  Worker worker(own_worker(request, device_words(request), "the worker", {}));
  reports::Context context = worker.open();
  worker.finish([](const Outcome&) {});  // a later worker, which has done some work, reports a crash here
  return context;
}

void Worker::restart() {
  child_.emplace(launch.command, launch.environment);
  alive_ = true;
  greeted_ = has_replied_ = false;
}

void Worker::greet() {
  if (std::exchange(greeted_, true)) return;
  const auto [event, line] = child_->receive(patience());
  const Words fields = protocol::decode(line);
  const std::string who = fmt::format("{} ({})", launch.role, launch.command.front());
  if (fields[0] != protocol::greeting) {
    const std::string cause = explain_silence(event);
    throw InputError(
        fmt::format("{} did not start as a rainbench worker: it {}{}", who, cause, last_words()));
  }
  if (fields[1] != protocol::version) {
    throw InputError(
        fmt::format("{} speaks version {} of the gate's protocol, and this build speaks version {}", who,
                    fields[1], protocol::version));
  }
  if (!launch.loaded.empty()) send({protocol::loaded, launch.loaded});
}

reports::Context Worker::open() {
  const Outcome status = ask_status();
  throw_if_refused(status);
  if (!alive_) throw Failure(Exit::no_device, "cannot open the device: " + status.message + last_words());
  auto context = reports::decode<reports::Context>(status.reply[1]);
  if (!launch.shaders.empty() && reports::shaders_label(context) != launch.shaders)
    throw InputError("the shaders or their tuning changed during the run, so it cannot go on");
  return context;
}

Outcome Worker::run(const Task& task) {
  begin(task);
  return *await_task(Seconds::max());
}

void Worker::begin(const Task& task) {
  if (!alive_) restart();
  if (!has_replied_) open();
  task_ = task;
  start_ = Clock::now();
  so_far_.clear();
  send(request_for(task));
}

std::optional<Outcome> Worker::await_task(Seconds at_most) {
  std::optional<Outcome> outcome = await_reply(at_most);
  if (!outcome) return outcome;
  throw_if_refused(*outcome);
  if (alive_) outcome = outcome_of(task_, decode_record(outcome->reply[1]), seconds());
  outcome->output = child_->take_output();
  if (!alive_) return outcome;
  // This also finds a process that died after its reply, for which the next task is not to blame.
  if (const Outcome after = ask_status(); !alive_ && !reports::fails(outcome->status)) {
    outcome->status = after.status;
    outcome->message = "after its result, " + after.message;
    outcome->output += child_->take_output();
  }
  return outcome;
}

bool Worker::end(Seconds at_most, const Report& report) try {
  const std::optional<Outcome> outcome = await_task(at_most);
  if (outcome) report(*outcome);
  return outcome.has_value();
} catch (const os::Interrupted&) {
  if (!so_far_.empty()) report(outcome_of(task_, decode_record(so_far_), seconds()));
  throw;
}

void Worker::finish(const Report& report) {
  if (!std::exchange(alive_, false)) return;
  const os::Child::Ending ending = child_->finish(patience());
  if (ending.exit_status == 0 || task_.name.empty()) return;
  report({task_, Status::crash, "while closing the device, its process " + ending.description,
          child_->take_output()});
}

void Worker::send(const Words& request) {
  greet();
  child_->send(protocol::encode(request));
  silent_since_ = Clock::now();
}

std::optional<Outcome> Worker::await_reply(Seconds at_most) {
  static const std::map<std::string, Status> statuses{{protocol::ok, Status::pass},
                                                      {protocol::unmeasured, Status::skip},
                                                      {protocol::wrong, Status::fail},
                                                      {protocol::fatal, Status::crash}};
  const Seconds limit = has_replied_ ? Seconds(launch.timeout_seconds) : patience();
  for (;;) {
    const Seconds left = limit - (Clock::now() - silent_since_);
    const auto [event, line] = child_->receive(std::min(left, at_most));
    if (event == Event::timed_out && left > at_most) return std::nullopt;
    silent_since_ = Clock::now();
    const Words reply = protocol::decode(line);
    if (reply[0] == protocol::busy) {
      if (!reply[1].empty()) so_far_ = reply[1];
      continue;
    }
    has_replied_ = true;
    alive_ = statuses.contains(reply[0]) && reply[0] != protocol::fatal;
    if (statuses.contains(reply[0]))
      return Outcome{task_, statuses.at(reply[0]), reply[1], "", seconds(), {}, reply};
    return Outcome{task_,
                   event == Event::timed_out ? Status::timeout : Status::crash,
                   "its process " + explain_silence(event),
                   "",
                   seconds(),
                   {},
                   protocol::decode("")};
  }
}

Outcome Worker::receive() {
  silent_since_ = Clock::now();
  return *await_reply(Seconds::max());
}

Outcome Worker::ask(const Words& request) {
  send(request);
  return receive();
}

Outcome Worker::ask_status() {
  Outcome status = ask({protocol::status});
  for (const std::string& warning : std::span(status.reply).subspan(2)) {
    if (status.passed() && !warning.empty()) print_warning(warning);
  }
  return status;
}

std::string Worker::last_words() {
  constexpr std::size_t most_characters = 400;
  const std::string said(trim(child_->take_output()));
  return said.empty() ? "" : ": " + said.substr(said.size() - std::min(said.size(), most_characters));
}

std::string Worker::explain_silence(Event event) {
  if (event == Event::line) return "sent a line that is not in the protocol";
  if (event == Event::ended) return child_->finish(std::chrono::seconds(5)).description;
  return fmt::format("gave no answer within {:g} s (--timeout)", launch.timeout_seconds);
}

}  // namespace rainbench
