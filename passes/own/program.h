#pragma once

#include <algorithm>
#include <memory>

#include "kernels/gpu/device.h"
#include "passes/harness/pass.h"
#include "passes/own/manifest/manifest.h"
#include "passes/own/source/load.h"
#include "passes/own/spirv/interface.h"
#include "support/digest.h"

// A manifest with its files read, and every name in it matched to what it stands for.
namespace rainbench::own {

struct ImageRole {
  enum class Origin { input, depth, normals, streaks, file, our_blur, steps };

  Origin origin = Origin::steps;
  double scale = 1;
  std::optional<Extent> fixed_size;
  std::optional<ImageFormat> format;    // none for the frame's
  std::shared_ptr<const Image> texels;  // of a file
  bool used = false;
  bool written = false;          // by a step
  bool drawn = false;            // it is a fragment step's target
  bool stored = false;           // it is a storage image
  bool with_levels = false;      // a step reads its mip chain
  bool has_levels = false;       // while linking: they were made since it was last written
  bool starts_as_input = false;  // a step changes it in place
  bool keep = false;             // it lasts from frame to frame

  // For all but normals and streaks, whose sizes are the job's.
  [[nodiscard]] Extent size(Extent frame) const;
};

struct BufferRole : BufferEntry {
  std::shared_ptr<const std::string> contents;  // of its file
  bool is_output = false;
  bool changes = false;  // a frame writes it
};

struct BoundResource : Resource {
  std::string image;  // or buffer; empty for a sampler alone
  gpu::Sampling sampling =
      gpu::Sampling::clamped_shares;  // of a texture, that of a sampler that it is read through
  bool with_levels = false;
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

// The vertex shader of a step, and what it is fed.
struct MeshStep {
  gpu::Spirv spirv;
  Interface interface;
  gpu::Mesh state;                   // all but its depth
  std::vector<std::string> buffers;  // in the order of the state's
};

// Its interface has the variables of its vertex shader too.
struct Step {
  StepEntry entry;
  std::string name;  // "my-lens/drops"
  gpu::Spirv spirv;
  Interface interface;
  std::optional<MeshStep> mesh;
  bool may_leave_pixels = false;  // of a fragment step's target
  bool starts_clear = false;      // it draws over an intermediate that nothing has written
  std::vector<BoundResource> resources;
  std::vector<FilledBlock> blocks;
  std::vector<std::string> chains;  // the images whose levels are made before it
  std::string target;  // the image drawn, or the first that is written; empty if it writes only buffers

  [[nodiscard]] gpu::Shader shader() const { return {interface, name, spirv}; }
  // Whether it draws over what the target holds, or may leave most of it.
  [[nodiscard]] bool draws_over() const { return mesh || entry.blend != gpu::Blend::none; }
};

struct Program {
  std::string name;
  const Pass* implements = nullptr;
  std::shared_ptr<const Program> reference;  // whose picture this one must match
  std::vector<Parameter> parameters;         // those that it adds
  std::map<std::string, ImageRole> images;
  std::map<std::string, BufferRole> buffers;
  std::vector<std::string> outputs;  // the images that are judged; none if it writes a table
  std::vector<Step> steps;           // those of the set-up come first
  std::uint32_t warm_up = 0;
  bool has_particles = false;
  std::vector<std::string> camera;  // those of its parameters that are the camera's
  std::string remark;               // what was bound, if no manifest said
  std::string digest;               // of the manifest and its files
  std::filesystem::path folder;     // from which its paths start

  [[nodiscard]] ImageFormat format_of(const std::string& image, Format frame) const {
    return images.at(image).format.value_or(ImageFormat::of(frame));
  }
  [[nodiscard]] std::vector<std::string> image_names() const;
  [[nodiscard]] bool works_in_place() const {
    return !outputs.empty() && images.at(outputs.front()).starts_as_input;
  }
  [[nodiscard]] bool uses(ImageRole::Origin origin) const;
  [[nodiscard]] bool any_step(const std::function<bool(const Step&)>& holds) const {
    return std::ranges::any_of(steps, holds);
  }
  // Whether a frame leaves something that the next one sees.
  [[nodiscard]] bool has_state() const;
  // Atomics may list its particles in any order, so it need not repeat exactly.
  [[nodiscard]] bool is_unordered() const {
    return has_particles && any_step([](const Step& step) { return step.interface.has_atomics; });
  }
};

bool writes_kept_image(const Program& program, const Step& step);
void add_shaders(Digest& digest, const Step& step);

// All but its steps and its reference. Throws InputError that names the key at fault.
Program outline_of(const Manifest& manifest, const std::filesystem::path& folder);

// Of a manifest, or of a shader alone. Throws InputError that names the file and the keys at fault.
Program load_program(const std::filesystem::path& file, ShaderCache& shaders);

}  // namespace rainbench::own
