#include "runner/worker/worker.h"

#include <fmt/core.h>

#include <utility>

#include "reports/results/file.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "runner/console.h"
#include "runner/errors.h"
#include "support/error.h"

namespace rainbench {
namespace {

// Bad input, a full disk or a missing device would stop any other worker too.
void throw_if_refused(const protocol::Fields& reply) {
  if (reply[0] == protocol::fatal && exit_of(reply[2]) != Exit::failed)
    throw Failure(exit_of(reply[2]), reply[1]);
}

WorkerLaunch own_worker(const Request& request, const Words& words) {
  Words command{os::own_executable().string(), protocol::worker_command};
  extend(command, words);
  return {"the worker", command, {}, request.timeout_seconds, loaded_text(request)};
}

protocol::Fields request_for(const Task& task) {
  if (task.kind == Task::Kind::check) return {protocol::run_case, task.name};
  if (task.kind == Task::Kind::soak) return {protocol::run_job, task.job};
  return {task.kind == Task::Kind::time ? protocol::run_row : protocol::draw_picture, encode_row(task.row)};
}

protocol::Fields padded_fields(std::string_view line) {
  protocol::Fields fields = protocol::decode(line);
  fields.resize(std::max<std::size_t>(fields.size(), 5));
  return fields;
}

}  // namespace

WorkerLaunch task_worker(const Request& request) {
  Words words = job_words(request);
  extend(words, request.words.axes);
  return own_worker(request, words);
}

reports::Context identify(const Request& request) {
  Worker worker(own_worker(request, device_words(request)));
  reports::Context context = worker.open();
  worker.finish();  // a later worker, which has done some work, reports a crash here
  return context;
}

void Worker::restart() {
  child_.emplace(launch_.command, launch_.environment);
  alive_ = true;
  greeted_ = has_replied_ = false;
  line_.reset();
}

reports::Context Worker::open() {
  greet();
  const protocol::Fields reply = ask({protocol::status});
  throw_if_refused(reply);
  if (!alive_) throw Failure(Exit::no_device, "cannot open the device: " + reply[1] + last_words());
  auto context = reports::decode<reports::Context>(reply[1]);
  if (!launch_.shaders.empty() && reports::shaders_label(context) != launch_.shaders)
    throw InputError("the shaders or their tuning changed during the run, so it cannot go on");
  return context;
}

Outcome Worker::run(const Task& task) {
  begin(task);
  return end();
}

void Worker::begin(const Task& task) {
  if (!alive_) restart();
  if (!has_replied_) open();
  task_ = task;
  start_ = Clock::now();
  so_far_.clear();
  send(request_for(task));
}

Outcome Worker::end() {
  using reports::Status;
  const protocol::Fields reply = receive();
  throw_if_refused(reply);
  Outcome outcome =
      reply[0] == protocol::ok
          ? outcome_of(task_, decode_record(reply[1]))
          : Outcome{task_, reply[2] == protocol::hung ? Status::timeout : Status::crash, reply[1]};
  outcome.seconds = Seconds(Clock::now() - start_).count();
  outcome.output = child_->take_output();
  if (!alive_) return outcome;
  // This also finds a process that died after its reply, for which the next task is not to blame.
  const protocol::Fields status = ask_status();
  if (!alive_ && !reports::fails(outcome.status)) {
    outcome.status = status[2] == protocol::hung ? Status::timeout : Status::crash;
    outcome.message = "after its result, " + status[1];
    outcome.output += child_->take_output();
  }
  return outcome;
}

std::optional<Outcome> Worker::unfinished() {
  if (so_far_.empty()) return std::nullopt;
  Outcome outcome = outcome_of(task_, decode_record(so_far_));
  outcome.seconds = Seconds(Clock::now() - start_).count();
  return outcome;
}

void Worker::hang_up() {
  if (alive_) child_->hang_up();
}

std::optional<Outcome> Worker::finish() {
  if (!std::exchange(alive_, false)) return std::nullopt;
  const os::Child::Ending ending = child_->finish(patience());
  if (ending.exit_status == 0 || task_.name.empty()) return std::nullopt;
  return Outcome{task_, reports::Status::crash, "while closing the device, its process " + ending.description,
                 child_->take_output()};
}

bool Worker::await_line(Seconds at_most) {
  const Seconds limit = has_replied_ ? Seconds(launch_.timeout_seconds) : patience();
  while (!line_) {
    const Seconds left = limit - (Clock::now() - silent_since_);
    os::Child::Received received = child_->receive(std::min(left, at_most));
    if (received.event == os::Child::Event::timed_out && left > at_most) return false;
    silent_since_ = Clock::now();
    const protocol::Fields fields = padded_fields(received.line);
    if (fields[0] != protocol::busy) {
      line_ = std::move(received);
    } else if (!fields[1].empty()) {
      so_far_ = fields[1];
    }
  }
  return true;
}

os::Child::Received Worker::next_line() {
  silent_since_ = Clock::now();
  await_line(Seconds::max());
  return *std::exchange(line_, std::nullopt);
}

void Worker::greet() {
  if (std::exchange(greeted_, true)) return;
  const auto [event, line] = next_line();
  const protocol::Fields fields = padded_fields(line);
  const std::string who = fmt::format("{} ({})", launch_.role, launch_.command.front());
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
  if (!launch_.loaded.empty()) send({protocol::loaded, launch_.loaded});
}

void Worker::send(const protocol::Fields& request) {
  child_->send(protocol::encode(request));
  silent_since_ = Clock::now();
}

protocol::Fields Worker::receive() {
  const auto [event, line] = next_line();
  has_replied_ = true;
  protocol::Fields reply = padded_fields(line);
  const std::string& kind = reply.front();
  if (kind == protocol::ok || kind == protocol::unmeasured || kind == protocol::wrong) return reply;
  alive_ = false;
  if (kind == protocol::fatal) return reply;
  return {protocol::fatal, "its process " + explain_silence(event),
          event == os::Child::Event::timed_out ? protocol::hung : "", "", ""};
}

protocol::Fields Worker::ask(const protocol::Fields& request) {
  send(request);
  return receive();
}

protocol::Fields Worker::ask_status() {
  protocol::Fields reply = ask({protocol::status});
  if (reply[0] != protocol::ok) return reply;
  for (const std::string& warning : std::span(reply).subspan(2)) {
    if (!warning.empty()) print_warning(warning);
  }
  return reply;
}

std::string Worker::last_words() {
  constexpr std::size_t most_characters = 400;
  const std::string said(trim(child_->take_output()));
  return said.empty() ? "" : ": " + said.substr(said.size() - std::min(said.size(), most_characters));
}

std::string Worker::explain_silence(os::Child::Event event) {
  if (event == os::Child::Event::line) return "sent a line that is not in the protocol";
  if (event == os::Child::Event::timed_out)
    return fmt::format("gave no answer within {:g} s (--timeout)", launch_.timeout_seconds);
  return child_->finish(std::chrono::seconds(5)).description;
}

}  // namespace rainbench
