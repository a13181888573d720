#include "cli/renderer.h"

#include <algorithm>
#include <utility>

#include "cli/console.h"
#include "cli/flags/shared.h"
#include "reference/params/names.h"
#include "support/error.h"
#include "support/os/process.h"

namespace rainbench::cli {

Renderer::Renderer(const Arguments& arguments, const Pass& pass)
    : pass_(&pass), validating_(arguments.has("--validate")), capture_(arguments.has("--capture")) {
  std::vector<std::string> choices{"reference"};
  for (const Variant variant : pass.variants) choices.insert(choices.begin(), to_string(variant));
  const std::string variant = arguments.choice("--variant", choices);
  if (variant == "reference") {
    std::vector<Flag> unusable = device_flags().flags;
    unusable.push_back({"--capture"});
    for (const Flag& flag : unusable) {
      if (arguments.has(flag.name))
        throw InputError(flag.name + " does not go with --variant reference, which uses no device");
    }
    return;
  }
  variant_ = parse_variant(variant);
  gpu_ = std::make_unique<gpu::Headless>(read_device(arguments));
  print_progress(device_banner(identity_of(gpu_->info())));
  if (capture_ && !(os::library_is_loaded("renderdoc") && gpu_->device().handles().debug_labels)) {
    print_warning(
        "RenderDoc is not attached, so nothing is captured; start with 'renderdoccmd capture -w -d . "
        "rainbench "
        "...'");
    capture_ = false;
  }
}

// With no swap chain there is no present for RenderDoc to take as the frame's edge, but it knows these
// labels.
void Renderer::mark_for_renderdoc(const char* marker) {
  const gpu::DeviceHandles& handles = gpu_->device().handles();
  const auto insert_label = reinterpret_cast<PFN_vkCmdInsertDebugUtilsLabelEXT>(
      handles.load(handles.instance, "vkCmdInsertDebugUtilsLabelEXT"));
  const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = marker};
  gpu_->run([&](gpu::Recorder& recorder) { insert_label(recorder.commands(), &label); });
}

Output Renderer::render(const Job& job) {
  const std::size_t shown = pass_->shown_stage(job.settings);
  if (!gpu_) return values_of(pass_->reference(job, {}).at(shown));

  const std::unique_ptr<Prepared> prepared = pass_->prepare(*gpu_, job, variant_, 1);
  prepared->poison();
  if (capture_) mark_for_renderdoc("capture-marker,begin_capture");
  gpu_->run([&](gpu::Recorder& recorder) { prepared->record(recorder, 0); });
  if (std::exchange(capture_, false)) {
    mark_for_renderdoc("capture-marker,end_capture");
    print_progress("Marked the frame for RenderDoc");
  }
  Output output = std::move(prepared->read(0, {}).at(shown));

  for (const std::string& note : prepared->notes()) {
    if (std::ranges::count(notes_, note) == 0) print_progress("note: " + notes_.emplace_back(note));
  }
  for (const std::string& message : gpu_->take_messages()) {
    print_warning(message);
    valid_ = !validating_;
  }
  return output;
}

}  // namespace rainbench::cli
