// The child of `run`, `conform` and `bench`: the only one of their processes that opens a device.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "cli/commands/commands.h"
#include "cli/errors.h"
#include "cli/flags/shared.h"
#include "cli/suite/plan.h"
#include "conformance/suite.h"
#include "passes/harness/replacement_shaders.h"
#include "passes/harness/verify.h"
#include "support/os/process.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

class Reporter {
 public:
  std::vector<std::string> receive_names() {
    std::vector<std::string> names;
    for (auto line = parent_.receive(); line && !line->empty(); line = parent_.receive())
      names.push_back(*line);
    return names;
  }

  void send(const Record& record) {
    std::fflush(nullptr);
    parent_.send(encode_record(record));
    parent_.receive();
  }

 private:
  os::Parent parent_;
};

// The user's frame, or the built-in scene, small enough for a report to embed.
Extent picture_size(const Sources& sources) {
  const Extent own = sources.own_size().value_or(Extent{1280, 720});
  const double scale = std::min(1.0, 1280.0 / std::max(own.width, own.height));
  const auto side = [&](std::uint32_t pixels) {
    return static_cast<std::uint32_t>(std::max(1.0, std::round(pixels * scale)));
  };
  return {side(own.width), side(own.height)};
}

Record draw_picture(gpu::Headless& gpu, const SuiteOptions& options, Sources& sources,
                    const std::string& name, const std::filesystem::path& out) {
  const Pass& pass = find_pass(pass_of(name));
  const Job job =
      sources.job(pass, settings_for(pass, options.settings), picture_size(sources), Format::rgba16f);
  const KernelRun run = run_kernel(gpu, pass, job, pass.variants.back());
  if (const std::vector<std::string> messages = gpu.take_messages(); !messages.empty()) {
    return reports::CaseResult{
        .name = name, .status = reports::Status::fail, .message = join(messages, "\n")};
  }
  reports::Picture picture{pass.name, pass.name + ".png"};
  write_colour(out / picture.path, to_image(run.outputs.at(pass.shown_stage(job.settings))), Transfer::srgb);
  return picture;
}

void work_through(const Arguments& arguments, Reporter& reporter) {
  const std::vector<std::string> names = reporter.receive_names();
  gpu::HeadlessOptions device = read_device(arguments);
  // The supervisor's timeout comes first: it can end a hang without touching the hung device.
  device.wait_limit +=
      std::chrono::seconds(std::lround(arguments.number("--timeout", 0, 86400).value_or(120)));
  gpu::Headless gpu(device);
  const bench::Options options = read_bench(arguments, gpu.info().software());
  const auto warn = [&](const std::string& text) { reporter.send(Warning{text}); };
  Sources sources(names.empty() ? SourceFiles() : read_source_files(arguments), warn);
  reports::Context context{
      .shader_hash = shader_hash(device.shaders), .device = identity_of(gpu.info()), .layers = gpu.layers()};
  context.device.uuid = gpu.uuid();
  reporter.send(context);
  if (names.empty()) return;

  const std::filesystem::path out = *arguments.text("--out");
  const auto started = [&](const std::string& name) { reporter.send(Started{name}); };
  const auto finished = [&](const auto& result) { reporter.send(result); };
  if (arguments.text("TASK") == task::cases) {
    conformance::run_cases(gpu, options.suite, sources, names, out, {started, finished});
  } else if (arguments.text("TASK") == task::rows) {
    bench::run_rows(gpu, options, sources, names, {started, finished, finished});
  } else {
    for (const std::string& name : names) {
      started(name);
      reporter.send(draw_picture(gpu, options.suite, sources, name, out));
    }
  }
}

Exit run_suite_worker(const Arguments& arguments) {
  Reporter reporter;
  try {
    work_through(arguments, reporter);
    return Exit::passed;
  } catch (const gpu::TimedOut& error) {
    reporter.send(Abandoned{reports::Status::timeout, error.what()});
  } catch (const gpu::Unsupported& error) {
    reporter.send(Abandoned{reports::Status::skip, error.what()});
  } catch (const std::bad_alloc& error) {
    reporter.send(Abandoned{reports::Status::crash, classify(error).what()});
  } catch (const std::exception& error) {
    const Failure failure = classify(error);
    reporter.send(failure.exit() == Exit::failed ? Record(Abandoned{reports::Status::crash, failure.what()})
                                                 : Record(Refusal{failure.exit(), failure.what()}));
  }
  return Exit::failed;
}

}  // namespace

Command suite_worker_command() {
  std::vector<FlagGroup> groups = suite_command_flags({.cases = true, .rows = true});
  groups.push_back({"Task", {{.name = "TASK", .help = "cases, rows or pictures", .required = true}}});
  return {.name = "suite-worker", .groups = groups, .run = run_suite_worker};
}

}  // namespace rainbench::cli
