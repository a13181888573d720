#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "passes/harness/pass.h"
#include "passes/inputs/depth.h"
#include "passes/inputs/image_files.h"
#include "passes/inputs/textures.h"

namespace rainbench {

// The user's files. What is not given comes from the built-in scene and textures.
struct SourceFiles {
  std::optional<std::filesystem::path> input;
  std::optional<std::filesystem::path> depth;
  std::vector<std::filesystem::path> normals;
  std::optional<std::filesystem::path> texture;
  std::optional<Transfer> png;
  Green green = Green::down;
  std::optional<std::string> input_layer;
  DepthLayout depth_layout;
  NormalsLayout normals_layout;
  std::optional<TextureChannel> texture_channel;
  std::optional<DepthBuffer> depth_buffer;  // how the device is to hold the depth, the built-in one too
  std::optional<std::filesystem::path> shelter;
  std::optional<std::string> shelter_channel;
};

// Sources::input_hash() of a job that has this shelter as well.
std::string with_shelter(const std::string& input_hash, const Plane& shelter);

// Makes the inputs of jobs, and keeps the latest ones so that jobs of one size and format share them.
class Sources {
 public:
  using Warn = Remarks::Listener;

  // Reads and checks every file at once. `warn` hears of doubts about them and, once for each format, of
  // colour that is clamped. `note` hears how they were read.
  explicit Sources(const SourceFiles& files = {}, Warn warn = {}, Remarks::Listener note = {});
  Sources(Sources&&) noexcept;
  Sources& operator=(Sources&&) noexcept;
  ~Sources();

  // The size of the user's frame, if there is one.
  [[nodiscard]] std::optional<Extent> own_size() const;

  // For a command with one size: refuses a depth without a frame that job() would have to resize.
  void check_depth_fits(Extent size) const;

  // Null without one.
  [[nodiscard]] const Plane* shelter() const;

  // Checks the settings, then fills in the inputs that the pass reads.
  Job job(const Pass& pass, Settings settings, Extent size, Format format);

  // Names the inputs that the pass reads, in hex: equal on any machine for equal files, size and format.
  std::string input_hash(const Pass& pass, Extent size, Format format);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rainbench
