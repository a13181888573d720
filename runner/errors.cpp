#include "runner/errors.h"

#include <filesystem>
#include <new>

#include "kernels/gpu/errors.h"
#include "runner/console.h"
#include "support/error.h"
#include "support/os/signals.h"
#include "support/os/terminal.h"

namespace rainbench {
namespace {

template <class Kind>
bool is_a(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

}  // namespace

Exit exit_for_quiet(const reports::Verdict& verdict) {
  if (!verdict.passed()) print_progress(reports::verdict_line(verdict));
  return exit_for(verdict);
}

Failure classify(const std::exception& error) {
  if (const auto* failure = dynamic_cast<const Failure*>(&error)) return *failure;
  if (is_a<InputError>(error) || is_a<std::filesystem::filesystem_error>(error)) {
    return {Exit::bad_input, error.what()};
  }
  if (is_a<gpu::NoDevice>(error)) return {Exit::no_device, error.what()};
  if (is_a<gpu::Unsupported>(error)) {
    return {Exit::bad_input, std::string("the job does not fit this device: ") + error.what()};
  }
  if (is_a<std::bad_alloc>(error))
    return {Exit::bad_input, "out of host memory: try a smaller size or count"};
  return {Exit::failed, error.what()};
}

Exit exit_of(std::string_view status) {
  if (status == "2") return Exit::bad_input;
  return status == "3" ? Exit::no_device : Exit::failed;
}

int run_program(const std::function<Exit()>& program) {
  os::prepare_standard_streams();
  try {
    return static_cast<int>(program());
  } catch (const os::Interrupted& interrupted) {
    print_error(interrupted.what());
    interrupted.end_process();
  } catch (const std::exception& error) {
    const Failure failure = classify(error);
    print_error(failure.what());
    return static_cast<int>(failure.exit());
  }
}

}  // namespace rainbench
