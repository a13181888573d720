#include "support/os/process.h"

#include <utility>

#include "support/error.h"
#include "support/os/native.h"
#include "support/os/signals.h"

namespace rainbench::os {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kept_output_bytes = 1 << 16;

std::optional<std::string> pop_line(std::string& pending) {
  const std::size_t end = pending.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = pending.substr(0, end);
  pending.erase(0, end + 1);
  return line;
}

}  // namespace

struct Child::State {
  native::Process process;
  std::string pending;
  std::string output;
  std::optional<Ending> ending;

  State(const std::vector<std::string>& command, const std::vector<std::string>& environment,
        std::optional<std::size_t> most_memory)
      : process(command, environment, most_memory) {}
  ~State() { kill_and_reap(); }

  void pump(int milliseconds) {
    process.read(milliseconds, pending, output);
    if (output.size() > kept_output_bytes) output.erase(0, output.size() - kept_output_bytes);
  }

  void await_end(std::chrono::duration<double> patience) {
    const auto start = Clock::now();
    while (!ending && !process.has_ended() && Clock::now() - start < patience) pump(2);
  }

  void kill_and_reap() {
    if (ending) return;
    process.kill();
    // A process stuck inside a hung driver may never die, and must not take the parent with it.
    await_end(std::chrono::seconds(10));
    ending = process.reap().value_or(Ending{std::nullopt, "could not be killed"});
  }
};

Child::Child(const std::vector<std::string>& command, const std::vector<std::string>& environment,
             std::optional<std::size_t> most_memory)
    : state_(std::make_unique<State>(command, environment, most_memory)) {}

Child::~Child() = default;

void Child::send(std::string_view line) { state_->process.write(std::string(line) + '\n'); }

Child::Received Child::receive(std::chrono::duration<double> timeout) {
  constexpr int look_for_signals_ms = 50;
  const auto start = Clock::now();
  for (bool late = false;;) {
    throw_if_interrupted();
    if (auto line = pop_line(state_->pending)) return {Event::line, std::move(*line)};
    if (!state_->process.channel_is_open()) return {Event::ended, {}};
    if (late) return {Event::timed_out, {}};
    // One more look after the deadline: we may have been suspended while the child answered.
    late = Clock::now() - start >= timeout;
    state_->pump(late ? 0 : look_for_signals_ms);
  }
}

std::string Child::take_output() {
  state_->pump(0);
  return std::exchange(state_->output, {});
}

void Child::hang_up() { state_->process.stop_writing(); }

Child::Ending Child::finish(std::chrono::duration<double> grace) {
  hang_up();
  state_->await_end(grace);
  state_->kill_and_reap();
  return *state_->ending;
}

Parent::Parent() {
  if (!native::open_parent_channel())
    throw InputError("this command is internal: rainbench starts it by itself");
}

void Parent::send(std::string_view line) { native::write_to_parent(std::string(line) + '\n'); }

std::optional<std::string> Parent::receive() {
  for (;;) {
    if (auto line = pop_line(pending_)) return line;
    if (!native::read_from_parent(pending_)) return std::nullopt;
  }
}

}  // namespace rainbench::os
