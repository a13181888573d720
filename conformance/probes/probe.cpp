#include "conformance/probes/probe.h"

#include <optional>

#include "reference/params/formats.h"

namespace rainbench::conformance {

void add_probe_cases(Cases& cases, const SuiteOptions& options) {
  Cases probes = arithmetic_probes(options.suite);
  extend(probes, storage_probes(options.suite));
  for (const Format format : all_formats()) extend(probes, filter_probes(format));
  extend(probes, cooperation_probes());
  extend(probes, duration_probes(options.suite));
  for (const Case& probe : probes) cases.push_back({"probe/" + probe.name, probe.run});
}

gpu::Image image_of(gpu::Headless& gpu, Extent size, VkFormat format, std::span<const std::byte> texels) {
  std::optional<gpu::Image> image;
  gpu.run([&](gpu::Recorder& recorder) { recorder.upload(image.emplace(recorder, size, format), texels); });
  return std::move(*image);
}

}  // namespace rainbench::conformance
