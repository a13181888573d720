#include "passes/own/prepare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "passes/harness/image_pass.h"
#include "passes/own/spirv/rewrite.h"
#include "passes/own/values.h"
#include "reference/numerics/storage.h"
#include "reference/params/formats.h"

namespace rainbench::own {
namespace {

using Origin = ImageRole::Origin;
using Views = std::map<std::string, gpu::ImageView>;  // by the manifest's names

std::map<std::uint32_t, gpu::StorageType> storage_types(const gpu::Device& device, const Program& program,
                                                        const Step& step, Format frame) {
  std::map<std::uint32_t, gpu::StorageType> types;
  for (const BoundResource& bound : step.resources) {
    if (bound.kind != Kind::storage_image) continue;
    const Format format = info_of(program.format_of(bound.image, frame)).stored_as;
    device.check_storable(format);
    gpu::StorageType& type = types.try_emplace(bound.type, gpu::StorageType{format}).first->second;
    if (type.format != format) type.format.reset();
    type.read = type.read || bound.read;
    if (!type.format &&
        (!device.info().writes_without_format || (type.read && !device.info().reads_without_format))) {
      throw gpu::Unsupported(
          fmt::format("shader {} declares storage images alike that are bound to different formats, and this "
                      "device needs each declared",
                      step.name));
    }
  }
  return types;
}

gpu::PipelineInfo pipeline_info(const gpu::Device& device, const Program& program, const Step& step,
                                Format frame) {
  const Format target = program.format_of(step.target, frame);
  gpu::PipelineInfo info{step.shader()};
  if (!info.shader.draws) {
    if (info.shader.takes_target_format && info_of(target).specialises_shaders())
      info.shader.spirv = gpu::with_defaults(step.spirv, {{gpu::target_format_id, info_of(target).vulkan}});
  } else if (device.offers(gpu::to_vulkan(target), VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)) {
    // A tiling GPU pays for a load, so an engine asks for one only where pixels may be left as they were.
    info.drawing = {covering_triangle(), gpu::to_vulkan(target),
                    step.interface.discards ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_DONT_CARE};
  } else {
    throw gpu::Unsupported(fmt::format("the device cannot draw into {}", info_of(target).name));
  }
  info.shader.spirv = with_bound_formats(info.shader.spirv, storage_types(device, program, step, frame));
  return info;
}

gpu::Binding binding_of(const gpu::Device& device, const BoundResource& bound, const Views& views) {
  const Kind kind = bound.kind;
  const gpu::ImageView image = kind == Kind::sampler ? gpu::ImageView{} : views.at(bound.image);
  if (kind == Kind::storage_image) return gpu::storage(image);
  if (kind == Kind::sampled_image && gpu::filters(bound.sampling) &&
      !device.offers(image.format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
    throw gpu::Unsupported(
        fmt::format(R"(the device cannot filter '{0}': bind "{0} nearest-clamp")", bound.image));
  return {.kind = kind, .image = image.view, .sampling = bound.sampling};
}

Image grey_image(const StreakTexture& streaks) {
  Image image(streaks.size());
  std::ranges::transform(streaks.texels(), image.texels().begin(), [](std::uint8_t code) {
    const float value = static_cast<float>(code) / 255;
    return Rgba{value, value, value, 1};
  });
  return image;
}

// With the values that their files hold, as half floats, since some devices filter 8-bit texels to only 8
// bits.
gpu::Buffer stage_pages(gpu::Device& device, const FlipBook& pages) {
  std::array<std::uint16_t, 256> halves{};
  for (std::size_t code = 0; code < halves.size(); ++code)
    halves[code] = reference::to_half(static_cast<float>(code) / 255);
  gpu::Buffer staged(device, pages.size() * pages.front().size().pixels() * bytes_per_pixel(Format::rgba16f),
                     gpu::Memory::upload);
  std::byte* next = staged.mapped().data();
  for (const NormalPage& page : pages) {
    for (const Rgba8& codes : page.texels()) {
      const std::array texel{halves[codes[0]], halves[codes[1]], halves[codes[2]], halves[codes[3]]};
      std::memcpy(next, texel.data(), sizeof texel);
      next += sizeof texel;
    }
  }
  return staged;
}

Job with_depth(Job job) {
  if (!job.depth) job.depth = std::make_shared<const Plane>(job.frame->size(), INFINITY);
  return job;
}

class PreparedProgram : public Prepared {
 public:
  PreparedProgram(gpu::Headless& gpu, const Program& program, const Job& job, std::size_t sets)
      : gpu_(&gpu), program_(&program), shapes_(Shapes::of(job)), views_(sets) {
    // First, since a step that the device cannot take says why.
    for (const Step& step : program.steps)
      steps_.push_back({&step, &compile_step(gpu.logical(), program, step, job.format)});
    const std::shared_ptr<FramePool> pool = job.pool ? job.pool : std::make_shared<FramePool>(gpu, job);
    for (const auto& [name, role] : program.images) {
      const bool feeds_blur = role.origin == Origin::input && program.uses(Origin::our_blur);
      if (role.used || feeds_blur) add_image(name, role, job, *pool);
    }
    if (program.uses(Origin::our_blur)) add_blurs();
    for (BoundStep& step : steps_) bind(step);
    PreparedProgram::change(job.settings);
  }

  void record(gpu::Recorder& recorder, std::size_t set) override {
    if (!blurs_.empty()) blurs_.at(set).record(recorder, views_[set].at("input"));
    for (const BoundStep& bound : steps_) {
      const gpu::ImageView& target = views_[set].at(bound.step->target);
      if (bound.step->interface.draws) {
        recorder.draw(*bound.pipeline, bound.bindings[set], bound.push, target);
      } else {
        recorder.dispatch(*bound.pipeline, bound.bindings[set], bound.push, gpu::each_pixel(target.size));
      }
    }
  }

  void change(const Settings& settings) override {
    const KnownValues known(*program_, settings, shapes_);
    gpu_->run([&](gpu::Recorder& setup) {
      for (BoundStep& bound : steps_) {
        auto uniform = bound.uniforms.begin();
        for (const FilledBlock& block : bound.step->blocks) {
          if (block.slot) setup.upload(*uniform++, known.fill(block, *bound.step));
          if (!block.slot) bound.push = known.fill(block, *bound.step);
        }
      }
    });
  }

  void poison() override {
    gpu_->run([&](gpu::Recorder& recorder) {
      for (const kernels::Blur& blur : blurs_) poison_scratch(recorder, blur);
      for (const auto& [name, images] : written_) {
        for (const auto& image : images) poison_image(recorder, *image, format_of(name));
      }
    });
  }

  std::vector<Output> read(std::size_t set, RowSample sample) override {
    std::vector<Output> outputs;
    const auto read_output = [&](const std::string& name) {
      outputs.push_back(read_image(*gpu_, name, *written_.at(name).at(set), shapes_.format, sample));
    };
    std::ranges::for_each(program_->outputs, read_output);
    if (program_->implements != nullptr) return outputs;
    gpu_->run([&](gpu::Recorder& recorder) {
      for (const auto& [name, images] : written_) recorder.fill(*images[set], {});
      record(recorder, set);
    });
    read_output("output");
    return outputs;
  }

 private:
  struct BoundStep {
    const Step* step;
    const gpu::Pipeline* pipeline;
    std::vector<gpu::Buffer> uniforms;
    std::vector<std::byte> push;
    std::vector<std::vector<gpu::Binding>> bindings;  // of each set
  };

  void bind(BoundStep& bound) {
    gpu::Device& device = gpu_->device();
    for (const FilledBlock& block : bound.step->blocks) {
      if (block.slot)
        bound.uniforms.emplace_back(device, block.bytes, gpu::Memory::device,
                                    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    }
    for (const Views& views : views_) {
      std::vector<gpu::Binding>& bindings = bound.bindings.emplace_back();
      for (const BoundResource& each : bound.step->resources)
        bindings.push_back(binding_of(device, each, views));
      for (const gpu::Buffer& buffer : bound.uniforms) bindings.push_back(gpu::uniform(buffer));
    }
  }

  [[nodiscard]] Format format_of(const std::string& name) const {
    return program_->format_of(name, shapes_.format);
  }

  FramePool::Images make(std::size_t count, Extent size, VkFormat format, gpu::Access access,
                         std::optional<std::uint32_t> layers = {}) {
    FramePool::Images images;
    gpu_->run([&](gpu::Recorder& setup) {
      while (images.size() < count)
        images.push_back(std::make_shared<const gpu::Image>(setup, size, format, access, layers));
    });
    return images;
  }

  FramePool::Images texture(const gpu::Buffer& texels, Extent size, Format format,
                            std::optional<std::uint32_t> layers = {}) {
    FramePool::Images one = make(1, size, gpu::to_vulkan(format), gpu::Access::read_only, layers);
    gpu_->run([&](gpu::Recorder& setup) { setup.copy(texels, *one.front()); });
    return one;
  }

  FramePool::Images texture(const Image& image, Format format) {
    return texture(stage_image(gpu_->device(), image, format), image.size(), format);
  }

  // For a shader that reads the frame as a storage image.
  FramePool::Images storable_inputs(const Job& job) {
    const VkFormat format = gpu::to_vulkan(job.format);
    FramePool::Images inputs = make(views_.size(), job.frame->size(), format, gpu::Access::read_write);
    const gpu::Buffer texels = stage_image(gpu_->device(), *job.frame, job.format);
    const Filler& filler = Filler::of(*gpu_, format);
    gpu_->run([&](gpu::Recorder& setup) { filler.fill(setup, texels, inputs); });
    return inputs;
  }

  // One for each set, or one for all.
  FramePool::Images images_for(const std::string& name, const ImageRole& role, const Job& job,
                               FramePool& pool) {
    const std::size_t sets = views_.size();
    switch (role.origin) {
      case Origin::input:
        return role.stored ? storable_inputs(job) : pool.inputs(sets);
      case Origin::depth:
        return pool.depths(with_depth(job), sets);
      case Origin::normals:
        return texture(stage_pages(gpu_->device(), *job.pages), job.pages->front().size(), Format::rgba16f,
                       static_cast<std::uint32_t>(job.pages->size()));
      case Origin::streaks:
        return texture(grey_image(*job.streaks), Format::rgba16f);
      case Origin::file:
        return texture(*role.texels, format_of(name));
      default:
        if (name == "output" && !role.drawn) return pool.outputs(sets);
        return make(sets, role.size(shapes_.frame), gpu::to_vulkan(format_of(name)),
                    role.drawn ? gpu::Access::drawn : gpu::Access::read_write);
    }
  }

  void add_image(const std::string& name, const ImageRole& role, const Job& job, FramePool& pool) {
    if (role.origin == Origin::our_blur) return;
    const FramePool::Images& images = (role.origin == Origin::steps ? written_ : read_)[name] =
        images_for(name, role, job, pool);
    for (std::size_t set = 0; set < views_.size(); ++set)
      views_[set][name] = images[set % images.size()]->view();
  }

  void add_blurs() {
    gpu_->run([&](gpu::Recorder& setup) {
      for (Views& views : views_) {
        const kernels::Blur& blur = blurs_.emplace_back(setup, shapes_.frame, shapes_.format);
        views["quarter"] = blur.quarter().view();
        views["sixteenth"] = blur.sixteenth().view();
      }
    });
  }

  gpu::Headless* gpu_;
  const Program* program_;
  Shapes shapes_;
  std::map<std::string, FramePool::Images> read_;
  std::map<std::string, FramePool::Images> written_;
  std::vector<kernels::Blur> blurs_;
  std::vector<Views> views_;  // of each set
  std::vector<BoundStep> steps_;
};

}  // namespace

const gpu::Pipeline& compile_step(gpu::LogicalDevice& logical, const Program& program, const Step& step,
                                  Format frame) {
  return logical.keep(fmt::format("{} {}", step.name, info_of(frame).name), [&] {
    return gpu::Pipeline(logical.device(), pipeline_info(logical.device(), program, step, frame));
  });
}

std::unique_ptr<Prepared> prepare_program(gpu::Headless& gpu, const Program& program, const Job& job,
                                          std::size_t sets) {
  return std::make_unique<PreparedProgram>(gpu, program, job, sets);
}

}  // namespace rainbench::own
