#include "cli/runner/link.h"

#include <fmt/core.h>
#include <utility>

#include "cli/console.h"
#include "reports/results/file.h"
#include "reports/results/units.h"
#include "support/error.h"

namespace rainbench::cli {
namespace {

using Seconds = std::chrono::duration<double>;

// Opening and closing a device is not the work that a short --timeout is meant for.
Seconds patience_of(const WorkerLaunch& launch) { return Seconds(std::max(launch.timeout_seconds, 20.0)); }

protocol::Fields padded_fields(std::string_view line) {
  protocol::Fields fields = protocol::decode(line);
  fields.resize(std::max<std::size_t>(fields.size(), 5));
  return fields;
}

}  // namespace

WorkerLaunch own_worker(const std::vector<std::string>& words, double timeout_seconds) {
  WorkerLaunch launch{
      "the worker", {os::own_executable().string(), protocol::worker_command}, {}, timeout_seconds};
  launch.command.insert(launch.command.end(), words.begin(), words.end());
  return launch;
}

WorkerLink::WorkerLink(const WorkerLaunch& launch)
    : launch_(&launch), child_(launch.command, launch.environment) {}

bool WorkerLink::await_line(Seconds at_most) {
  const Seconds limit = has_replied_ ? Seconds(launch_->timeout_seconds) : patience_of(*launch_);
  while (!line_) {
    const Seconds left = limit - (std::chrono::steady_clock::now() - silent_since_);
    os::Child::Received received = child_.receive(std::min(left, at_most));
    if (received.event == os::Child::Event::timed_out && left > at_most) return false;
    silent_since_ = std::chrono::steady_clock::now();
    const protocol::Fields fields = padded_fields(received.line);
    if (fields[0] != protocol::busy) {
      line_ = std::move(received);
    } else if (!fields[1].empty()) {
      so_far_ = fields[1];
    }
  }
  return true;
}

os::Child::Received WorkerLink::next_line() {
  silent_since_ = std::chrono::steady_clock::now();
  await_line(Seconds::max());
  return *std::exchange(line_, std::nullopt);
}

void WorkerLink::await_greeting() {
  const auto [event, line] = next_line();
  const protocol::Fields fields = padded_fields(line);
  const std::string who = fmt::format("{} ({})", launch_->role, launch_->command.front());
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
}

void WorkerLink::send(const protocol::Fields& request) {
  child_.send(protocol::encode(request));
  silent_since_ = std::chrono::steady_clock::now();
}

protocol::Fields WorkerLink::receive() {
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

protocol::Fields WorkerLink::ask(const protocol::Fields& request) {
  send(request);
  return receive();
}

protocol::Fields WorkerLink::ask_status(const reports::Context& context) {
  protocol::Fields reply = ask({protocol::status});
  if (reply[0] != protocol::ok || reply[1].empty()) return reply;
  const auto reported = reports::decode<reports::Context>(reply[1]);
  if (!context.shader_hash.empty() && reports::shaders_label(reported) != reports::shaders_label(context))
    throw InputError("the shaders or their tuning changed during the run, so it cannot go on");
  for (const std::string& warning : std::span(reply).subspan(2)) {
    if (!warning.empty()) print_warning(warning);
  }
  return reply;
}

std::string WorkerLink::last_words() {
  constexpr std::size_t most_characters = 400;
  const std::string said(trim(take_output()));
  return said.empty() ? "" : ": " + said.substr(said.size() - std::min(said.size(), most_characters));
}

std::string WorkerLink::finish() {
  const os::Child::Ending ending = child_.finish(patience_of(*launch_));
  return ending.exit_status == 0 ? "" : "while closing the device, its process " + ending.description;
}

std::string WorkerLink::explain_silence(os::Child::Event event) {
  if (event == os::Child::Event::line) return "sent a line that is not in the protocol";
  if (event == os::Child::Event::timed_out)
    return fmt::format("gave no answer within {:g} s (--timeout)", launch_->timeout_seconds);
  return child_.finish(std::chrono::seconds(5)).description;
}

}  // namespace rainbench::cli
