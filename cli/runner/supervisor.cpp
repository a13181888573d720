#include "cli/runner/supervisor.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/errors.h"
#include "support/error.h"
#include "support/os/process.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

using reports::Status;
using Seconds = std::chrono::duration<double>;

// Opening and closing a device is not the work that a short --timeout is meant for.
Seconds patience_of(const Worker& worker) { return std::max(worker.timeout, Seconds(20)); }

std::string with_output(const std::string& message, const std::string& output) {
  return trim(output).empty() ? message : fmt::format("{}; it printed:\n{}", message, trim(output));
}

// Whatever ends a child early comes back as Abandoned.
Record next_record(os::Child& child, Seconds timeout) {
  const os::Child::Received received = child.receive(timeout);
  if (received.event == os::Child::Event::timed_out) {
    return Abandoned{Status::timeout, fmt::format("no answer within {:g} s (--timeout)", timeout.count())};
  }
  if (received.event == os::Child::Event::ended) {
    return Abandoned{Status::crash, "the process " + child.finish(Seconds(5)).description};
  }
  try {
    Record record = decode_record(received.line);
    if (const auto* refusal = std::get_if<Refusal>(&record)) throw Failure(refusal->exit, refusal->message);
    const auto* warning = std::get_if<Warning>(&record);
    if (warning == nullptr) return record;
    print_warning(warning->text);
    child.send("");
    return next_record(child, timeout);
  } catch (const InputError& error) {
    return Abandoned{Status::crash, fmt::format("the process sent a damaged record: {}", error.what())};
  }
}

reports::Context open_device(os::Child& child, const Worker& worker, const std::vector<std::string>& names) {
  for (const std::string& name : names) child.send(name);
  child.send("");
  const Record record = next_record(child, patience_of(worker));
  if (const auto* context = std::get_if<reports::Context>(&record)) return *context;
  const auto* abandoned = std::get_if<Abandoned>(&record);
  const std::string reason = abandoned != nullptr ? abandoned->reason : "the process did not name it";
  throw Failure(Exit::no_device, with_output("cannot open the device: " + reason, child.take_output()));
}

void close_device(os::Child& child, const Worker& worker) {
  const os::Child::Ending ending = child.finish(patience_of(worker));
  if (ending.exit_status == 0) return;
  print_warning(
      with_output("while closing the device, the process " + ending.description, child.take_output()));
}

Attempt attempt_from(const std::string& name, const Record& record) {
  Attempt attempt{.name = name, .result = record};
  const auto note = [&](Status status, const std::string& message) {
    attempt.status = status;
    attempt.message = message;
  };
  if (const auto* result = std::get_if<reports::CaseResult>(&record)) {
    note(result->status, result->message);
  } else if (const auto* row = std::get_if<reports::BenchmarkRow>(&record)) {
    note(row->status, row->message);
  } else if (const auto* unmeasured = std::get_if<reports::UnmeasuredRow>(&record)) {
    note(unmeasured->status, unmeasured->reason);
  } else if (const auto* abandoned = std::get_if<Abandoned>(&record)) {
    note(abandoned->status, abandoned->reason);
    attempt.result.reset();
  } else if (!std::holds_alternative<reports::Picture>(record)) {
    note(Status::crash, "the process sent no result");
    attempt.result.reset();
  }
  return attempt;
}

// Removes from `pending` the names that one child gets through: at least one.
void run_child(const Worker& worker, std::vector<std::string>& pending,
               const std::function<void(const Attempt&)>& finished) {
  os::Child child(worker.command);
  open_device(child, worker, pending);
  for (bool first = true; !pending.empty(); first = false) {
    child.send("");
    const auto start = std::chrono::steady_clock::now();
    std::string name = pending.front();
    Record record = next_record(child, first ? patience_of(worker) : worker.timeout);
    if (const auto* started = std::get_if<Started>(&record);
        started && std::ranges::count(pending, started->name) > 0) {
      name = started->name;
      child.send("");
      record = next_record(child, worker.timeout);
    } else if (!first) {
      return;  // it ended between two cases, and the next is not to blame
    } else if (!std::holds_alternative<Abandoned>(record)) {
      record = Abandoned{Status::crash, "the process did not start the case"};
    }
    Attempt attempt = attempt_from(name, record);
    attempt.seconds = Seconds(std::chrono::steady_clock::now() - start).count();
    attempt.output = child.take_output();
    std::erase(pending, name);
    finished(attempt);
    if (!attempt.result) return;
  }
  close_device(child, worker);
}

}  // namespace

reports::Context identify(const Worker& worker) {
  os::Child child(worker.command);
  reports::Context context = open_device(child, worker, {});
  close_device(child, worker);
  return context;
}

void supervise(const Worker& worker, std::vector<std::string> names,
               const std::function<void(const Attempt&)>& finished) {
  while (!names.empty()) run_child(worker, names, finished);
}

}  // namespace rainbench::cli
