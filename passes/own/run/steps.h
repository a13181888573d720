#pragma once

#include "passes/own/run/buffers.h"
#include "passes/own/run/images.h"
#include "passes/own/run/pipelines.h"

namespace rainbench::own {

// A program's steps on the device, with all that they are bound to. Throws gpu::Unsupported.
class ProgramSteps {
 public:
  ProgramSteps(gpu::Headless& gpu, const Program& program, const Job& job, std::size_t sets, bool summed);

  // Later frames take these, which must give the buffers the same sizes.
  void set_values(const Settings& settings);
  void record_frame(gpu::Recorder& recorder, std::size_t set) const;

  // Those of the set-up; those of a frame that the next one may depend on; or all of a frame.
  enum class Chosen { setup, lasting, frame };
  // On the first set, and not for timing. It reads indirect arguments back before it uses them, and throws
  // gpu::Error for absurd ones.
  void run_checked(Chosen chosen) const;

 private:
  struct Bound {
    const Step* step;
    const gpu::Pipeline* pipeline;
    std::vector<gpu::Buffer> uniforms;
    std::vector<std::byte> push;
    std::array<std::uint32_t, 3> launch{};
    std::vector<std::vector<gpu::Binding>> bindings;  // of each set
    std::vector<std::vector<VkBuffer>> vertex_buffers;
  };

  static std::vector<Bound> compile(gpu::Headless& gpu, const Program& program, const Circumstances& now);
  [[nodiscard]] gpu::Binding binding_of(const BoundResource& bound, std::size_t set) const;
  void bind(Bound& bound, std::size_t sets) const;
  void record(gpu::Recorder& recorder, const Bound& bound, std::size_t set) const;
  void run_indirect(const Bound& bound) const;

  gpu::Headless* gpu_;
  const Program* program_;
  Shapes shapes_;
  std::vector<Bound> steps_;  // first, since a step that the device cannot take says why

 public:
  const ProgramBuffers buffers;
  const ProgramImages images;
};

}  // namespace rainbench::own
