#pragma once

#include "kernels/blur/blur.h"
#include "passes/harness/frame_pool.h"
#include "passes/own/program.h"
#include "passes/own/run/mip_chain.h"

namespace rainbench::own {

// The images of a program on the device, in one or more sets. Throws gpu::Unsupported.
class ProgramImages {
 public:
  ProgramImages(gpu::Headless& gpu, const Program& program, const Job& job, std::size_t sets);

  // Of those that steps write.
  [[nodiscard]] const gpu::Image& image(const std::string& name, std::size_t set) const;
  [[nodiscard]] gpu::ImageView view(const std::string& name, std::size_t set, bool with_levels = false) const;

  // Our blur, if a step reads its copies.
  void record_blur(gpu::Recorder& recorder, std::size_t set) const;
  // A texture has its levels from the start.
  void record_levels(gpu::Recorder& recorder, const std::string& name, std::size_t set) const;

  // Fills all that a frame must write: with poison in every set, or with zeros in one.
  void poison(gpu::Recorder& recorder) const;
  void zero(gpu::Recorder& recorder, std::size_t set) const;
  [[nodiscard]] gpu::ImageView tested_depth(std::size_t set) const { return tested_depths_.at(set)->view(); }

  // Of those that last from frame to frame, as for ProgramBuffers.
  void start(gpu::Recorder& recorder) const;
  void save(gpu::Recorder& recorder) const;
  void restore(gpu::Recorder& recorder) const;
  [[nodiscard]] std::uint64_t saved_bytes() const;
  // Puts the input into an output that is changed in place.
  void rewind(std::optional<std::size_t> only_set = {}) const;

 private:
  using Images = FramePool::Images;  // one for each set, or one for all
  struct Entry {
    Images images;
    Images with_levels;  // the same, or copies of those that cannot have any
    std::optional<MipChain> chain;
    Images saved;  // one, of an image that lasts
  };

  [[nodiscard]] Images make(std::size_t count, Extent size, ImageFormat format, gpu::Access access,
                            bool with_levels, std::optional<std::uint32_t> layers = {}) const;
  [[nodiscard]] Images texture(std::span<const std::byte> texels, Extent size, ImageFormat format,
                               bool with_levels, std::optional<std::uint32_t> layers = {}) const;
  [[nodiscard]] Images images_for(const std::string& name, const ImageRole& role, const Job& job,
                                  FramePool* pool) const;
  void add_chain(const std::string& name, const ImageRole& role);

  gpu::Headless* gpu_;
  const Program* program_;
  Extent size_;
  Format format_;
  std::size_t sets_;
  std::map<std::string, Entry> entries_;
  std::vector<kernels::Blur> blurs_;
  Images tested_depths_;
};

}  // namespace rainbench::own
