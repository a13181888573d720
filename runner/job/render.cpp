#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "passes/inputs/sequence.h"
#include "runner/job/one_job.h"
#include "runner/output/console.h"
#include "runner/output/context.h"
#include "support/files.h"
#include "support/os/folders.h"
#include "support/os/process.h"
#include "support/os/signals.h"
#include "support/text.h"

namespace rainbench {
namespace {

// Computes a pass in this process: by a kernel, or by the CPU reference, which opens no device.
class Renderer {
 public:
  Renderer(const OneJob& asked, std::string variant, bool capture)
      : asked_(&asked), variant_(std::move(variant)), capture_(capture) {
    if (variant_ == "reference") return;
    print_progress(device_banner(identity_of(gpu_.emplace(asked.request.device).info())));
    if (capture_ && !(os::library_is_loaded("renderdoc") && gpu_->device().handles().debug_labels)) {
      print_warning(
          "RenderDoc is not attached, so nothing is captured; start with 'renderdoccmd capture -w -d . "
          "rainbench ...'");
      capture_ = false;
    }
  }

  // The stage that the pass shows.
  Output render(const Job& job) {
    const Pass& pass = *asked_->pass;
    const std::size_t shown = pass.shown_stage(job.settings);
    ledger_.tick({reports::kinds::pass, pass.name});  // or else this throws
    if (!gpu_) return values_of(pass.reference(job, {}).at(shown));

    // A user's pass may carry its state from frame to frame.
    if (prepared_ && pass.at_frame) {
      prepared_->change(job.settings);
    } else {
      prepared_.reset();
      prepared_ = pass.prepare(*gpu_, job, variant_, 1);
    }
    prepared_->poison();
    if (capture_) mark_for_renderdoc("capture-marker,begin_capture");
    gpu_->run([&](gpu::Recorder& recorder) { prepared_->record(recorder, 0); });
    if (std::exchange(capture_, false)) {
      mark_for_renderdoc("capture-marker,end_capture");
      print_progress("Marked the frame for RenderDoc");
    }
    Output output = std::move(prepared_->read(0, {}).at(shown));
    if (pass.writes_image()) look_for_nan(output);

    for (const std::string& note : prepared_->notes()) {
      if (std::ranges::count(notes_, note) == 0) print_note(notes_.emplace_back(note));
    }
    for (const std::string& message : gpu_->take_messages()) {
      print_warning(message);
      if (asked_->request.device.validate)
        ledger_.fail({reports::kinds::run, "layer", "the validation layer had something to say"});
    }
    ran_.merge(gpu_->take_recorded_replacements());
    for (const std::string& shader : gpu_->replacements()) {
      if (!ran_.contains(shader)) print_warning("this job does not run your " + shader);
    }
    return output;
  }

  // It fails if the validation layer has had something to say, or a frame has NaN.
  [[nodiscard]] Exit conclude() const { return exit_for_quiet(ledger_.verdict("")); }

 private:
  // The ledger keeps the first reason.
  void look_for_nan(const Output& image) {
    const std::size_t frame = frames_++;
    const auto nan = std::ranges::find_if(image.values, [](float value) { return std::isnan(value); });
    if (nan == image.values.end()) return;
    const std::size_t pixel = static_cast<std::size_t>(nan - image.values.begin()) / image.channels;
    ledger_.fail({reports::kinds::run, "values",
                  fmt::format("pixel ({}, {}){} is NaN, or was never written", pixel % image.size.width,
                              pixel / image.size.width,
                              asked_->request.frames ? fmt::format(" of frame {}", frame) : "")});
  }

  // With no swap chain there is no present for RenderDoc to take as the frame's edge, but it knows these
  // labels.
  void mark_for_renderdoc(const char* marker) {
    const gpu::DeviceHandles& handles = gpu_->device().handles();
    const auto insert_label = reinterpret_cast<PFN_vkCmdInsertDebugUtilsLabelEXT>(
        handles.load(handles.instance, "vkCmdInsertDebugUtilsLabelEXT"));
    const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = marker};
    gpu_->run([&](gpu::Recorder& recorder) { insert_label(recorder.commands(), &label); });
  }

  const OneJob* asked_;
  std::string variant_;
  bool capture_;  // marks the next frame for RenderDoc
  std::optional<gpu::Headless> gpu_;
  std::unique_ptr<Prepared> prepared_;
  std::size_t frames_ = 0;
  Words notes_;
  std::set<std::string> ran_;
  reports::Ledger ledger_;
};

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
void write_output(const OneJob& asked, const Job& job, const Output& output,
                  const std::filesystem::path& file) {
  const os::InterruptGuard guard;
  if (asked.pass->writes_image()) {
    write_colour(file, to_image(output), asked.request.files.png.value_or(Transfer::srgb));
  } else {
    write_file(file, asked.pass->to_csv(job, output));
  }
  os::throw_if_interrupted();
}

// "walk.png" gives "walk-0007.png".
std::filesystem::path numbered(const std::filesystem::path& path, std::uint32_t frame, std::uint32_t frames) {
  const int digits = frames > 10000 ? 5 : 4;
  return path.parent_path() /
         fmt::format("{}-{:0{}}{}", path.stem().string(), frame, digits, path.extension().string());
}

void check_variant(const OneJob& asked, const std::string& variant, bool capture) {
  Words choices = asked.pass->variants();
  choices.emplace_back("reference");
  if (std::ranges::count(choices, variant) == 0) throw_unknown("--variant", variant, choices);
  if (variant != "reference") return;
  Request without_passes = asked.request;
  without_passes.manifests.clear();
  const Words unusable = capture ? Words{"--capture"} : device_words(without_passes);
  if (!unusable.empty())
    throw InputError(unusable.front() + " does not go with --variant reference, which uses no device");
}

Exit render_sequence(OneJob& asked, const std::string& variant, bool capture,
                     const std::filesystem::path& path) {
  const Request& request = asked.request;
  const std::uint32_t frames = *request.frames;
  Sequence sequence(*asked.pass, request.config.settings, request.config.timeline, frames, request.fps,
                    asked.sources.shelter());
  if (asked.pass->at_frame && asked.pass->followed.empty() && !request.config.timeline.empty())
    print_warning(fmt::format("{} reads only its clock, and not the timeline", asked.pass->name));
  Renderer renderer(asked, variant, capture);
  const os::InterruptGuard guard;
  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    const Moment moment = sequence.next();
    const Job job = asked.sources.job(*asked.pass, moment.settings, *asked.size, asked.format);
    write_output(asked, job, renderer.render(job), numbered(path, frame, frames));
    print_step(
        fmt::format("[frames {}/{}] {:.2f} s{}{}", frame + 1, frames, moment.time,
                    asked.pass->at_frame ? "" : fmt::format(", wetness {:.3f}", moment.wetness),
                    moment.shifts.empty() ? "" : fmt::format(", {} regions moved", moment.shifts.size())));
  }
  if (const std::filesystem::path next = numbered(path, frames, frames); std::filesystem::exists(next))
    print_warning(fmt::format("'{}' and any after it are left from a longer sequence", next.string()));
  print_result(fmt::format("Wrote {} to {}\n", numbered(path, 0, frames).string(),
                           numbered(path, frames - 1, frames).string()));
  return renderer.conclude();
}

}  // namespace

Exit render(OneJob& asked, const std::optional<std::string>& named_variant, bool capture,
            const std::optional<std::filesystem::path>& path) {
  asked.load();
  const Pass& pass = *asked.pass;
  check_output(pass, path);
  const std::string variant = named_variant.value_or(pass.usual());
  check_variant(asked, variant, capture);
  if (asked.request.frames) return render_sequence(asked, variant, capture, path.value_or(""));

  const Job job = asked.take_job();
  Renderer renderer(asked, variant, capture);
  const Output output = renderer.render(job);
  path ? write_output(asked, job, output, *path) : print_result(pass.to_csv(job, output));
  return renderer.conclude();
}

}  // namespace rainbench
