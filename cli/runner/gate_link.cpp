#include "cli/runner/gate_link.h"

#include <fmt/core.h>

#include "support/error.h"

namespace rainbench::cli {
namespace {

gate_protocol::Fields padded_fields(std::string_view line) {
  gate_protocol::Fields fields = gate_protocol::decode(line);
  fields.resize(std::max<std::size_t>(fields.size(), 5));
  return fields;
}

}  // namespace

WorkerLink::WorkerLink(const WorkerLaunch& launch)
    : launch_(&launch), child_(launch.command, launch.environment) {}

void WorkerLink::await_greeting() {
  const auto [event, line] = child_.receive(std::chrono::duration<double>(launch_->timeout_seconds));
  const gate_protocol::Fields fields = padded_fields(line);
  const std::string who = fmt::format("the {} side ({})", launch_->side, launch_->command.front());
  if (fields[0] != gate_protocol::greeting) {
    throw InputError(
        fmt::format("{} did not start as a rainbench gate worker: it {}", who, explain_silence(event)));
  }
  if (fields[1] != gate_protocol::version) {
    throw InputError(
        fmt::format("{} speaks version {} of the gate's protocol, and this build speaks version {}", who,
                    fields[1], gate_protocol::version));
  }
}

void WorkerLink::send(const gate_protocol::Fields& request) { child_.send(gate_protocol::encode(request)); }

gate_protocol::Fields WorkerLink::receive() {
  const auto [event, line] = child_.receive(std::chrono::duration<double>(launch_->timeout_seconds));
  gate_protocol::Fields reply = padded_fields(line);
  const std::string& kind = reply.front();
  if (kind == gate_protocol::ok || kind == gate_protocol::unmeasured || kind == gate_protocol::wrong)
    return reply;
  alive_ = false;
  if (kind == gate_protocol::fatal) return reply;
  return {gate_protocol::fatal, "its process " + explain_silence(event), ""};
}

std::string WorkerLink::explain_silence(os::Child::Event event) {
  if (event == os::Child::Event::line) return "sent a line that is not in the protocol";
  if (event == os::Child::Event::timed_out) {
    return fmt::format("gave no answer within {:g} s (--timeout)", launch_->timeout_seconds);
  }
  std::string text = child_.finish(std::chrono::seconds(1)).description;
  const std::string output = child_.take_output();
  const std::string_view said = trim(output);
  constexpr std::size_t most_characters = 400;
  if (!said.empty())
    text.append(": ").append(said.substr(said.size() - std::min(said.size(), most_characters)));
  return text;
}

}  // namespace rainbench::cli
