#pragma once

#include <optional>

#include "kernels/headless/headless.h"
#include "passes/harness/job.h"

namespace rainbench {

// The vertex shader of a triangle that covers its target. It gives (u, v, 0, 1), or the first 2 or 3 of
// those.
const gpu::Spirv& covering_triangle(std::uint32_t coordinates = 2);

// Fills the frames or depths of one format as a game does, by drawing: a GPU may compress what is drawn, and
// not what is copied. Every bit arrives as it was given.
class Filler {
 public:
  // The device keeps each that it has made. The first call submits work.
  static const Filler& of(gpu::Headless& gpu, VkFormat format);

  Filler(gpu::Headless* gpu, VkFormat format);

  // Why this device cannot draw such images exactly, if it cannot. They are then copied.
  [[nodiscard]] const std::optional<std::string>& obstacle() const { return obstacle_; }

  // Gives each image the texels that stage_image() or stage_depth() made.
  void fill(gpu::Recorder& recorder, const gpu::Buffer& texels,
            std::span<const std::shared_ptr<const gpu::Image>> images) const;

  // Gives a frame the texels of another.
  void refill(gpu::Recorder& recorder, const gpu::ImageView& from, const gpu::ImageView& to) const;

 private:
  [[nodiscard]] bool draws_exactly(gpu::Headless& gpu) const;
  void draw(gpu::Recorder& recorder, const gpu::ImageView& from, const gpu::ImageView& to) const;

  VkFormat format_;
  std::optional<std::string> obstacle_;
  std::optional<gpu::Pipeline> pipeline_;
};

// A note for each way in which this device cannot make the job's images as a game makes them.
std::vector<std::string> unlike_a_game(gpu::Headless& gpu, const Job& job);

}  // namespace rainbench
