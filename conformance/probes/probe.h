#pragma once

#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "conformance/case.h"
#include "kernels/headless/headless.h"

// Each probe tries one behaviour of the device that the passes rest on, so that a failure points at its
// cause. The full suite adds promises of Vulkan that go beyond what the passes need.
namespace rainbench::conformance {

void add_probe_cases(Cases& cases, const SuiteOptions& options);

Cases arithmetic_probes(Suite suite);
Cases storage_probes(Suite suite);
Cases filter_probes();
Cases filter_assumptions(Format format);  // those of them that go beyond what Vulkan promises
Cases cooperation_probes();
Cases duration_probes(Suite suite);

template <class Value>
gpu::Buffer buffer_of(gpu::Headless& gpu, const std::vector<Value>& values) {
  gpu::Buffer buffer(gpu.device(), values.size() * sizeof(Value));
  gpu.run([&](gpu::Recorder& recorder) { recorder.upload(buffer, std::as_bytes(std::span(values))); });
  return buffer;
}

template <class Value>
std::vector<Value> values_in(std::span<const std::byte> bytes) {
  std::vector<Value> values(bytes.size() / sizeof(Value));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Value));
  return values;
}

using ProbeDispatch = std::function<void(gpu::Recorder&, const gpu::Binding& in, const gpu::Binding& out)>;

// Gives `dispatch` the inputs and a poisoned buffer for as many results, and returns those.
template <class Result, class Input>
std::vector<Result> map_on_device(gpu::Headless& gpu, const std::vector<Input>& inputs,
                                  const ProbeDispatch& dispatch) {
  const gpu::Buffer in = buffer_of(gpu, inputs);
  const gpu::Buffer out(gpu.device(), inputs.size() * sizeof(Result));
  gpu.run([&](gpu::Recorder& recorder) {
    recorder.fill(out, UINT32_MAX);
    dispatch(recorder, gpu::storage(in), gpu::storage(out));
  });
  return values_in<Result>(gpu.download(out));
}

// The dispatch of a shader that binds nothing else.
ProbeDispatch over_items(std::string_view shader, std::size_t items);

gpu::Image image_of(gpu::Headless& gpu, Extent size, VkFormat format, std::span<const std::byte> texels);

}  // namespace rainbench::conformance
