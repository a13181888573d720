#pragma once

#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "conformance/case.h"
#include "kernels/gpu/trace.h"
#include "kernels/headless/headless.h"

// Each probe tries one behaviour of the device that the passes rest on, so that a failure points at its
// cause. The full suite adds promises of Vulkan that go beyond what the passes need.
namespace rainbench::conformance {

void add_probe_cases(Cases& cases, const SuiteOptions& options);

Cases arithmetic_probes(Suite suite);
Cases storage_probes(Suite suite);
Cases filter_probes(Format format);  // those whose names end in "assume" go beyond what Vulkan promises
Cases cooperation_probes();
Cases duration_probes(Suite suite);

// What a probe's shader takes besides its inputs and results.
struct Extras {
  gpu::Binding image;
  std::span<const std::byte> push;
  std::size_t inputs_an_invocation = 1;
};

// Gives the shader the inputs and a poisoned buffer for as many results, and returns those.
template <class Result, class Input>
std::vector<Result> map_on_device(gpu::Headless& gpu, std::string_view shader,
                                  const std::vector<Input>& inputs, const Extras& extras = {}) {
  const gpu::Buffer in(gpu.device(), inputs.size() * sizeof(Input));
  const gpu::Buffer out(gpu.device(), inputs.size() * sizeof(Result));
  gpu.run([&](gpu::Recorder& recorder) {
    recorder.upload(in, std::as_bytes(std::span(inputs)));
    recorder.fill(out, UINT32_MAX);
    const std::array bindings{gpu::storage(in), gpu::storage(out), extras.image};
    recorder.dispatch(gpu.device().pipeline(shader), bindings, extras.push,
                      {static_cast<std::uint32_t>(inputs.size() / extras.inputs_an_invocation)});
  });
  gpu::note_read(out.handle(), {"results"});
  std::vector<Result> results(inputs.size());
  std::memcpy(results.data(), gpu.download(out).data(), out.bytes());
  return results;
}

gpu::Image image_of(gpu::Headless& gpu, Extent size, VkFormat format, std::span<const std::byte> texels);

}  // namespace rainbench::conformance
