#include "runner/renderer.h"

#include <algorithm>
#include <utility>

#include "runner/console.h"
#include "runner/context.h"
#include "support/os/process.h"

namespace rainbench {

Renderer::Renderer(const Pass& pass, std::optional<KernelChoice> kernel)
    : pass_(&pass), kernel_(std::move(kernel)) {
  if (!kernel_) return;
  capture_ = kernel_->capture;
  gpu_ = std::make_unique<gpu::Headless>(kernel_->device);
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
  ledger_.tick({reports::kinds::pass, pass_->name});  // or else this throws
  if (!gpu_) return values_of(pass_->reference(job, {}).at(shown));

  const std::unique_ptr<Prepared> prepared = pass_->prepare(*gpu_, job, kernel_->variant, 1);
  prepared->poison();
  if (capture_) mark_for_renderdoc("capture-marker,begin_capture");
  gpu_->run([&](gpu::Recorder& recorder) { prepared->record(recorder, 0); });
  if (std::exchange(capture_, false)) {
    mark_for_renderdoc("capture-marker,end_capture");
    print_progress("Marked the frame for RenderDoc");
  }
  Output output = std::move(prepared->read(0, {}).at(shown));

  for (const std::string& note : prepared->notes()) {
    if (std::ranges::count(notes_, note) == 0) print_note(notes_.emplace_back(note));
  }
  for (const std::string& message : gpu_->take_messages()) {
    print_warning(message);
    if (kernel_->device.validate)
      ledger_.fail({reports::kinds::run, "layer", "the validation layer had something to say"});
  }
  ran_.merge(gpu_->take_recorded_replacements());
  for (const std::string& shader : gpu_->replacements()) {
    if (!ran_.contains(shader)) print_warning("this job does not run your " + shader);
  }
  return output;
}

Exit Renderer::conclude() const { return exit_for_quiet(ledger_.verdict("")); }

}  // namespace rainbench
