#include "runner/output/errors.h"

#include <filesystem>
#include <new>

#include "kernels/gpu/errors.h"
#include "runner/output/console.h"
#include "support/os/signals.h"
#include "support/os/terminal.h"

namespace rainbench {

Exit exit_for_quiet(const reports::Verdict& verdict) {
  if (!verdict.passed()) print_progress(reports::verdict_line(verdict));
  return exit_for(verdict);
}

Failure classify(const std::exception& error) {
  if (const auto* failure = dynamic_cast<const Failure*>(&error)) return *failure;
  if (dynamic_cast<const InputError*>(&error) ||
      dynamic_cast<const std::filesystem::filesystem_error*>(&error))
    return {Exit::bad_input, error.what()};
  if (dynamic_cast<const gpu::NoDevice*>(&error)) return {Exit::no_device, error.what()};
  if (dynamic_cast<const gpu::Unsupported*>(&error))
    return {Exit::bad_input, std::string("the job does not fit this device: ") + error.what()};
  if (dynamic_cast<const std::bad_alloc*>(&error))
    return {Exit::bad_input, "out of host memory: try a smaller size or count"};
  return {Exit::failed, error.what()};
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
    return static_cast<int>(failure.exit);
  }
}

}  // namespace rainbench
