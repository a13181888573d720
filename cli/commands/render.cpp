#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/flags/one_job.h"
#include "cli/flags/own_passes.h"
#include "cli/flags/shared.h"
#include "cli/renderer.h"
#include "passes/inputs/sequence.h"
#include "support/error.h"
#include "support/files.h"
#include "support/os/folders.h"
#include "support/os/signals.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

void check_output(const Pass& pass, const std::optional<std::filesystem::path>& output) {
  if (!output && pass.writes_image()) throw InputError("--output is required: a .png or .exr file");
  if (!output) return;
  const std::string extension = to_lower(output->extension().string());
  if (pass.writes_image()) {
    check_image_extension(*output);
  } else if (extension == ".png" || extension == ".exr") {
    throw InputError(fmt::format("{} writes a table as CSV, not an image: name --output '.csv'", pass.name));
  }
  os::check_writable(*output);
}

// Ctrl-C waits for the write, which would otherwise leave its draft behind.
void write_uninterrupted(const std::function<void()>& write) {
  const os::InterruptGuard guard;
  write();
  os::throw_if_interrupted();
}

// "walk.png" gives "walk-0007.png".
std::filesystem::path numbered(const std::filesystem::path& path, std::uint32_t frame, std::uint32_t frames) {
  const int digits = frames > 10000 ? 5 : 4;
  return path.parent_path() /
         fmt::format("{}-{:0{}}{}", path.stem().string(), frame, digits, path.extension().string());
}

std::optional<KernelChoice> read_kernel(const Arguments& arguments, const Pass& pass) {
  std::vector<std::string> choices = pass.variants();
  choices.emplace_back("reference");
  const std::string variant =
      arguments.has("--variant") ? arguments.choice("--variant", choices) : pass.usual();
  if (variant != "reference")
    return KernelChoice{variant, read_device(arguments), arguments.has("--capture")};
  const std::vector<std::string> unusable = arguments.words({device_flags(), {"", {{"--capture"}}}});
  if (unusable.empty()) return std::nullopt;
  throw InputError(unusable.front() + " does not go with --variant reference, which uses no device");
}

Exit render_sequence(OneJob& request, const std::optional<KernelChoice>& kernel,
                     const std::filesystem::path& path, std::uint32_t frames, double fps) {
  Sequence sequence(request.pass, request.config.settings, request.config.timeline, frames, fps);
  Renderer renderer(request.pass, kernel);
  const os::InterruptGuard guard;
  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    const Moment moment = sequence.next();
    const Output output =
        renderer.render(request.sources.job(request.pass, moment.settings, request.size, request.format));
    write_uninterrupted([&] {
      write_colour(numbered(path, frame, frames), to_image(output),
                   request.files.png.value_or(Transfer::srgb));
    });
    print_step(fmt::format(
        "[frames {}/{}] {:.2f} s, wetness {:.3f}{}", frame + 1, frames, moment.time, moment.wetness,
        moment.shifts.empty() ? "" : fmt::format(", {} regions moved", moment.shifts.size())));
  }
  if (const std::filesystem::path next = numbered(path, frames, frames); std::filesystem::exists(next))
    print_warning(fmt::format("'{}' and any after it are left from a longer sequence", next.string()));
  print_result(fmt::format("Wrote {} to {}\n", numbered(path, 0, frames).string(),
                           numbered(path, frames - 1, frames).string()));
  return renderer.conclude();
}

Exit run_render(const Arguments& arguments) {
  OneJob request(arguments);
  const std::optional<std::filesystem::path> path = arguments.text("--output");
  check_output(request.pass, path);
  const std::optional<KernelChoice> kernel = read_kernel(arguments, request.pass);
  if (const auto frames = arguments.whole("--frames", 1, max_sequence_frames))
    return render_sequence(request, kernel, path.value_or(""), *frames,
                           arguments.number("--fps", 0.001, 1000).value_or(30));
  if (arguments.has("--fps")) throw InputError("--fps needs --frames");

  const Job job = request.job();
  Renderer renderer(request.pass, kernel);
  const Output output = renderer.render(job);
  if (request.pass.writes_image()) {
    write_uninterrupted(
        [&] { write_colour(*path, to_image(output), request.files.png.value_or(Transfer::srgb)); });
  } else if (const std::string table = request.pass.to_csv(job, output); path) {
    write_uninterrupted([&] { write_file(*path, table); });
  } else {
    print_result(table);
  }
  return renderer.conclude();
}

}  // namespace

Command render_command() {
  std::vector<FlagGroup> groups = one_job_flags(
      {{"--output", "FILE", "PNG or 32-bit float EXR; CSV for a table (default: standard output)"},
       {"--variant", "NAME",
        "tuned (default), plain, in-place, or reference: the CPU's, which needs no device"},
       {"--frames", "N", "Play the timeline of --config through 'frame', as numbered images"},
       {"--fps", "F", "Frames a second of that sequence (default 30)"},
       pass_flag(),
       {"--capture", "", "Mark the frame for RenderDoc, when that is attached"}});
  groups.push_back(device_flags());
  return {.name = "render",
          .summary = "Compute one pass, once, in this process",
          .groups = groups,
          .examples = {"rainbench render lens --input frame.png --set wetness=0.6 --output wet.png",
                       "rainbench render snow --variant reference --size 720p --output snow.exr",
                       "rainbench render wetness --set pitch=60 --output wetness.csv",
                       "rainbench render frame --config examples/walk.json --frames 720 --output walk/f.png"},
          .run = run_render};
}

}  // namespace rainbench::cli
