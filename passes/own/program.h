#pragma once

#include <memory>

#include "kernels/gpu/device.h"
#include "passes/harness/pass.h"
#include "passes/inputs/spirv_file.h"
#include "passes/own/manifest.h"
#include "passes/own/spirv/interface.h"

// A manifest with its files read, and every name in it matched to what it stands for.
namespace rainbench::own {

struct ImageRole {
  enum class Origin { input, depth, normals, streaks, file, our_blur, steps };

  Origin origin = Origin::steps;
  double scale = 1;
  std::optional<Format> format;         // none for the frame's
  std::shared_ptr<const Image> texels;  // of a file
  bool used = false;
  bool written = false;  // by a step
  bool drawn = false;    // it is a fragment step's target
  bool stored = false;   // it is a storage image

  // For all but normals and streaks, whose sizes are the job's.
  [[nodiscard]] Extent size(Extent frame) const;
};

struct BoundResource : Resource {
  std::string image;  // empty for a sampler alone
  gpu::Sampling sampling = gpu::Sampling::clamped_shares;
};

struct FilledBlock {
  struct Entry {
    std::string key;  // as the manifest has it
    Member member;
    Value value;
  };

  std::optional<Slot> slot;  // none for push constants
  std::uint32_t bytes = 0;
  std::vector<Entry> entries;
};

struct Step {
  std::string name;  // "my-lens/drops"
  gpu::Spirv spirv;
  Interface interface;
  std::vector<BoundResource> resources;
  std::vector<FilledBlock> blocks;
  std::string target;  // the image drawn, or the first that is written

  [[nodiscard]] gpu::Shader shader() const { return {interface, name, spirv}; }
};

struct Program {
  std::string name;
  const Pass* implements = nullptr;
  std::vector<Parameter> parameters;  // those that it adds
  std::map<std::string, ImageRole> images;
  std::vector<std::string> outputs;  // the images that are judged
  std::vector<Step> steps;
  std::string digest;  // of the manifest and its files

  [[nodiscard]] Format format_of(const std::string& image, Format frame) const {
    return images.at(image).format.value_or(frame);
  }
  [[nodiscard]] bool uses(ImageRole::Origin origin) const;
};

// Throws InputError that names the file and the key at fault.
Program load_program(const std::filesystem::path& manifest, const ShaderLoader& load = load_shader);

}  // namespace rainbench::own
