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

Child::Child(const std::vector<std::string>& command, const std::vector<std::string>& environment,
             std::optional<std::size_t> most_memory)
    : process_(std::make_unique<native::Process>(command, environment, most_memory)) {}

Child::~Child() { finish(std::chrono::seconds(0)); }

void Child::pump(int milliseconds) {
  process_->read(milliseconds, pending_, output_);
  if (output_.size() > kept_output_bytes) output_.erase(0, output_.size() - kept_output_bytes);
}

void Child::send(std::string_view line) { process_->write(std::string(line) + '\n'); }

Child::Received Child::receive(std::chrono::duration<double> timeout) {
  constexpr int look_for_signals_ms = 50;
  const auto start = Clock::now();
  for (bool late = false;;) {
    throw_if_interrupted();
    if (auto line = pop_line(pending_)) return {Event::line, std::move(*line)};
    if (!process_->channel_is_open()) return {Event::ended, {}};
    if (late) return {Event::timed_out, {}};
    // One more look after the deadline: we may have been suspended while the child answered.
    late = Clock::now() - start >= timeout;
    pump(late ? 0 : look_for_signals_ms);
  }
}

std::string Child::take_output() {
  pump(0);
  return std::exchange(output_, {});
}

void Child::hang_up() { process_->stop_writing(); }

Child::Ending Child::finish(std::chrono::duration<double> grace) {
  if (ending_) return *ending_;
  const auto await_end = [&](std::chrono::duration<double> patience) {
    for (const auto start = Clock::now(); !process_->has_ended() && Clock::now() - start < patience;) pump(2);
  };
  hang_up();
  await_end(grace);
  process_->kill();
  // A process stuck inside a hung driver may never die, and must not take the parent with it.
  await_end(std::chrono::seconds(10));
  return ending_.emplace(process_->reap().value_or(Ending{std::nullopt, "could not be killed"}));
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
