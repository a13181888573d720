#include "passes/own/run/images.h"

#include <algorithm>
#include <cmath>

#include "passes/harness/filler.h"
#include "passes/harness/transfer.h"
#include "passes/own/run/pipelines.h"
#include "reference/numerics/storage.h"

namespace rainbench::own {
namespace {

using Origin = ImageRole::Origin;

bool is_texture(const ImageRole& role) {
  return role.origin == Origin::file || role.origin == Origin::normals || role.origin == Origin::streaks;
}

// With the values that their files hold, as half floats, since some devices filter 8-bit texels to only 8
// bits.
class HalfTexels {
 public:
  HalfTexels() {
    for (std::size_t code = 0; code < halves_.size(); ++code)
      halves_[code] = reference::to_half(static_cast<float>(code) / 255);
  }
  void add(Rgba8 codes) {
    texels_.push_back({halves_[codes[0]], halves_[codes[1]], halves_[codes[2]], halves_[codes[3]]});
  }
  [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(texels_)); }

 private:
  std::array<std::uint16_t, 256> halves_{};
  std::vector<std::array<std::uint16_t, 4>> texels_;
};

Job with_depth(Job job) {
  if (!job.depth) job.depth = std::make_shared<const Plane>(job.frame->size(), INFINITY);
  return job;
}

const gpu::Image& of_set(const FramePool::Images& images, std::size_t set) {
  return *images[set % images.size()];
}

}  // namespace

ProgramImages::ProgramImages(gpu::Headless& gpu, const Program& program, const Job& job, std::size_t sets)
    : gpu_(&gpu),
      program_(&program),
      size_(job.frame ? job.frame->size() : Extent{1, 1}),
      format_(job.format),
      sets_(sets) {
  const std::shared_ptr<FramePool> pool =
      job.pool || program.outputs.empty() ? job.pool : std::make_shared<FramePool>(gpu, job);
  for (const auto& [name, role] : program.images) {
    const bool feeds =
        role.origin == Origin::input && (program.uses(Origin::our_blur) || program.works_in_place());
    if (!role.used && !feeds) continue;
    entries_[name].images = images_for(name, role, job, pool.get());
    if (role.keep)
      entries_[name].saved =
          make(1, role.size(size_), program.format_of(name, format_), gpu::Access::read_only, false);
    if (role.with_levels) add_chain(name, role);
  }
  if (program.any_step([](const Step& step) { return step.entry.depth_test; })) {
    Job tested = with_depth(job);
    tested.depth_buffer = job.depth_buffer.value_or(DepthBuffer{});
    if (!gpu.info().limits.can_draw(size_)) throw gpu::Unsupported("the device cannot draw so large a frame");
    tested_depths_ = pool->depths(tested, sets);
  }
  if (!program.uses(Origin::our_blur)) return;
  gpu.run([&](gpu::Recorder& setup) {
    while (blurs_.size() < sets) blurs_.emplace_back(setup, size_, format_);
  });
}

ProgramImages::Images ProgramImages::make(std::size_t count, Extent size, ImageFormat format,
                                          gpu::Access access, bool with_levels,
                                          std::optional<std::uint32_t> layers) const {
  if (with_levels) access = gpu::Access::any;
  if (access == gpu::Access::read_write || access == gpu::Access::any) check_storable(gpu_->device(), format);
  Images images;
  gpu_->run([&](gpu::Recorder& setup) {
    while (images.size() < count) {
      images.push_back(std::make_shared<const gpu::Image>(setup, size, static_cast<VkFormat>(format.vulkan),
                                                          access, layers,
                                                          with_levels ? level_count(size) : 1));
    }
  });
  return images;
}

ProgramImages::Images ProgramImages::texture(std::span<const std::byte> texels, Extent size,
                                             ImageFormat format, bool with_levels,
                                             std::optional<std::uint32_t> layers) const {
  Images one = make(1, size, format, gpu::Access::read_only, with_levels, layers);
  gpu_->run([&](gpu::Recorder& setup) { setup.upload(*one.front(), texels); });
  return one;
}

ProgramImages::Images ProgramImages::images_for(const std::string& name, const ImageRole& role,
                                                const Job& job, FramePool* pool) const {
  const ImageFormat format = program_->format_of(name, format_);
  HalfTexels halves;
  switch (role.origin) {
    case Origin::input: {
      if (!role.stored && !role.with_levels) return pool->inputs(sets_);
      Images inputs = make(sets_, size_, format, gpu::Access::read_write, role.with_levels);
      const gpu::Buffer texels = stage_image(gpu_->device(), *job.frame, format_);
      const Filler& filler = Filler::of(*gpu_, gpu::to_vulkan(format_));
      gpu_->run([&](gpu::Recorder& setup) { filler.fill(setup, texels, inputs); });
      return inputs;
    }
    case Origin::depth:
      return pool->depths(with_depth(job), sets_);
    case Origin::our_blur:
      return {};
    case Origin::normals:
      for (const NormalPage& page : *job.pages) {
        for (const Rgba8& codes : page.texels()) halves.add(codes);
      }
      return texture(halves.bytes(), job.pages->front().size(), format, role.with_levels,
                     static_cast<std::uint32_t>(job.pages->size()));
    case Origin::streaks:
      for (const std::uint8_t code : job.streaks->texels()) halves.add({code, code, code, 255});
      return texture(halves.bytes(), job.streaks->size(), format, role.with_levels);
    case Origin::file:
      return texture(format.encode(*role.texels), role.texels->size(), format, role.with_levels);
    default:
      if (name == "output" && !role.drawn && !role.with_levels) return pool->outputs(sets_);
      return make(sets_, role.size(size_), format,
                  !role.drawn   ? gpu::Access::read_write
                  : role.stored ? gpu::Access::any
                                : gpu::Access::drawn,
                  role.with_levels);
  }
}

void ProgramImages::add_chain(const std::string& name, const ImageRole& role) {
  Entry& entry = entries_[name];
  const ImageFormat format = program_->format_of(name, format_);
  const bool copied = role.origin == Origin::depth || role.origin == Origin::our_blur;
  entry.with_levels =
      copied ? make(sets_, role.size(size_), format, gpu::Access::read_write, true) : entry.images;
  const MipChain chain(gpu_->logical(), program_->name + '/' + name + "-mips", format);
  if (!is_texture(role)) entry.chain = chain;
  if (is_texture(role)) gpu_->run([&](gpu::Recorder& setup) { chain.record(setup, *entry.images.front()); });
}

const gpu::Image& ProgramImages::image(const std::string& name, std::size_t set) const {
  return of_set(entries_.at(name).images, set);
}

gpu::ImageView ProgramImages::view(const std::string& name, std::size_t set, bool with_levels) const {
  if (with_levels) {
    const gpu::Image& whole = of_set(entries_.at(name).with_levels, set);
    return level_count(whole.size()) > 1 ? whole.all_levels() : whole.view();
  }
  if (!entries_.at(name).images.empty()) return image(name, set).view();
  return (name == "quarter" ? blurs_[set].quarter() : blurs_[set].sixteenth()).view();
}

void ProgramImages::record_blur(gpu::Recorder& recorder, std::size_t set) const {
  if (!blurs_.empty()) blurs_[set].record(recorder, view("input", set));
}

void ProgramImages::record_levels(gpu::Recorder& recorder, const std::string& name, std::size_t set) const {
  const Entry& entry = entries_.at(name);
  if (!entry.chain) return;
  const gpu::Image& whole = of_set(entry.with_levels, set);
  if (entry.with_levels != entry.images) entry.chain->copy_to_first_level(recorder, view(name, set), whole);
  entry.chain->record(recorder, whole);
}

void ProgramImages::poison(gpu::Recorder& recorder) const {
  for (const kernels::Blur& blur : blurs_) poison_scratch(recorder, blur);
  for (const auto& [name, entry] : entries_) {
    if (program_->images.at(name).origin != Origin::steps || !entry.saved.empty()) continue;
    for (const auto& each : entry.images)
      poison_image(recorder, *each, program_->format_of(name, format_).like);
  }
}

void ProgramImages::zero(gpu::Recorder& recorder, std::size_t set) const {
  for (const auto& [name, entry] : entries_) {
    if (program_->images.at(name).origin == Origin::steps && entry.saved.empty())
      recorder.fill(of_set(entry.images, set), {});
  }
}

void ProgramImages::start(gpu::Recorder& recorder) const {
  for (const auto& [name, entry] : entries_) {
    if (!entry.saved.empty()) recorder.fill(*entry.images[0], {});
  }
}

void ProgramImages::save(gpu::Recorder& recorder) const {
  for (const auto& [name, entry] : entries_) {
    if (!entry.saved.empty()) recorder.copy(*entry.images[0], *entry.saved[0]);
  }
  restore(recorder);
}

void ProgramImages::restore(gpu::Recorder& recorder) const {
  for (const auto& [name, entry] : entries_) {
    for (const auto& each : entry.saved.empty() ? Images() : entry.images)
      recorder.copy(*entry.saved[0], *each);
  }
}

std::uint64_t ProgramImages::saved_bytes() const {
  std::uint64_t bytes = 0;
  for (const auto& [name, entry] : entries_) {
    for (const auto& each : entry.saved) bytes += each->size().pixels() * each->texel_bytes();
  }
  return bytes;
}

void ProgramImages::rewind(std::optional<std::size_t> only_set) const {
  if (!program_->works_in_place()) return;
  const Filler& filler = Filler::of(*gpu_, gpu::to_vulkan(format_));
  gpu_->run([&](gpu::Recorder& recorder) {
    for (std::size_t set = 0; set < sets_; ++set) {
      if (only_set.value_or(set) == set) filler.refill(recorder, view("input", set), view("output", set));
    }
  });
}

}  // namespace rainbench::own
