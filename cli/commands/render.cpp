#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "passes/inputs/sequence.h"
#include "runner/console.h"
#include "runner/renderer.h"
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

std::optional<KernelChoice> choose_kernel(const OneJob& asked, const std::string& variant, bool capture) {
  Words choices = asked.pass->variants();
  choices.emplace_back("reference");
  if (std::ranges::count(choices, variant) == 0) throw_unknown("--variant", variant, choices);
  if (variant != "reference") return KernelChoice{variant, asked.request.device, capture};
  Words unusable = device_words(asked.request);
  if (capture) unusable.insert(unusable.begin(), "--capture");
  if (unusable.empty() || unusable.front() == "--pass") return std::nullopt;
  throw InputError(unusable.front() + " does not go with --variant reference, which uses no device");
}

Exit render_sequence(OneJob& asked, const std::optional<KernelChoice>& kernel,
                     const std::filesystem::path& path) {
  const Request& request = asked.request;
  const std::uint32_t frames = *request.frames;
  Sequence sequence(*asked.pass, request.config.settings, request.config.timeline, frames, request.fps);
  Renderer renderer(*asked.pass, kernel);
  const os::InterruptGuard guard;
  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    const Moment moment = sequence.next();
    const Output output =
        renderer.render(asked.sources.job(*asked.pass, moment.settings, *asked.size, asked.format));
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

}  // namespace

Exit render_command(Flags& flags) {
  OneJob asked;
  Request& request = asked.request;
  std::optional<std::filesystem::path> path;
  std::optional<std::string> variant;
  bool capture = false;
  flags.heading("Job");
  flags.text({"--output", "FILE", "PNG or 32-bit float EXR; CSV for a table (default: standard output)"},
             path);
  flags.text({"--variant", "NAME",
              "tuned (default), plain, in-place, or reference: the CPU's, which needs no device"},
             variant);
  frames_flags(flags, request, "Play the timeline of --config through 'frame', as numbered images",
               max_sequence_frames);
  pass_flag(flags, request);
  flags.toggle("--capture", "Mark the frame for RenderDoc, when that is attached", capture);
  one_job_flags(flags, asked);
  device_flags(flags, request);
  flags.parse();

  asked.load();
  const Pass& pass = *asked.pass;
  check_output(pass, path);
  const std::optional<KernelChoice> kernel = choose_kernel(asked, variant.value_or(pass.usual()), capture);
  if (request.frames) return render_sequence(asked, kernel, path.value_or(""));

  const Job job = asked.job();
  Renderer renderer(pass, kernel);
  const Output output = renderer.render(job);
  if (pass.writes_image()) {
    write_uninterrupted(
        [&] { write_colour(*path, to_image(output), request.files.png.value_or(Transfer::srgb)); });
  } else if (const std::string table = pass.to_csv(job, output); path) {
    write_uninterrupted([&] { write_file(*path, table); });
  } else {
    print_result(table);
  }
  return renderer.conclude();
}

}  // namespace rainbench::cli
