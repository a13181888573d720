#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "kernels/gpu/device_state.h"
#include "passes/harness/verify.h"
#include "passes/own/own_pass.h"
#include "passes/own/program.h"
#include "support/error.h"
#include "support/files.h"

namespace rainbench::own {

using testing::AllOf;
using testing::HasSubstr;

// The validation layer leaks, so only the build without sanitizers loads it.
#ifdef __SANITIZE_ADDRESS__
inline constexpr bool validate = false;
#else
inline constexpr bool validate = true;
#endif

inline constexpr const char* copying_shader = R"(#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1, rgba32f) uniform writeonly image2D result;
layout(push_constant) uniform Push { float gain; int taps; vec2 idle; };
void main() { imageStore(result, ivec2(gl_GlobalInvocationID), gain * taps * texelFetch(scene, ivec2(gl_GlobalInvocationID), 0)); })";

class OwnPassTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = (std::filesystem::temp_directory_path() / "rainbench-own-XXXXXX").string();
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
    write("a.comp", copying_shader);
  }
  void TearDown() override {
    set_own_passes({});
    std::filesystem::remove_all(folder_);
  }

  void write(const std::string& name, std::string_view text) const { write_file(folder_ / name, text); }

  void link(const std::string& name, const std::string& folder) const {
    std::filesystem::create_directory_symlink(folder, folder_ / name);
  }

  [[nodiscard]] Pass load(const std::string& manifest) const {
    write("pass.json", manifest);
    return load_file("pass.json");
  }
  [[nodiscard]] Pass load_file(const std::string& name) const {
    ShaderCache shaders;
    return load_own_pass(path(name), {}, shaders, [](const std::string&) {});
  }
  [[nodiscard]] Pass alone(const std::string& name, std::string_view source) const {
    write(name, source);
    return load_file(name);
  }
  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] std::string refusal(const std::string& manifest, bool opens_device = false) const {
    try {
      set_own_passes({load(manifest)});
      if (opens_device) gpu::LogicalDevice({.device = "llvmpipe", .own_shaders = own_shaders()});
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }
  static std::string with_step(const std::string& step, const std::string& more = "") {
    return R"({"name": "mine", )" + more + R"("steps": [{)" + step + "}]}";
  }

  static Job job_over(Image frame, Format format = Format::rgba16f, Settings settings = {}) {
    return {std::move(settings), format, std::make_shared<const Image>(std::move(frame))};
  }
  static Job grey_job(Settings settings = {}) {
    return job_over(Image({8, 8}, {0.25, 0.25, 0.25, 1}), Format::rgba16f, std::move(settings));
  }

  struct Drawn {
    Image image;
    std::string fault;  // empty if it passed
  };
  using Lower = std::function<void(gpu::DeviceLimits&)>;
  static std::vector<Drawn> draw_each(
      Pass pass, const std::vector<Job>& jobs, const Lower& lower = [](auto&) {}) {
    set_own_passes({std::move(pass)});
    gpu::Headless gpu({.device = "llvmpipe", .validate = validate, .own_shaders = own_shaders()});
    lower(gpu.device().state().info.limits);
    const Pass& loaded = all_passes().back();
    std::vector<Drawn> drawn;
    for (const Job& job : jobs) {
      const std::vector<Output> outputs = run_kernel(gpu, loaded, job, own_variant, {1}).outputs;
      const OutputCheck check = judge(loaded.reference(job, {{}, {1}, &outputs}), outputs, job.format);
      drawn.push_back({to_image(outputs[0]), check.passed() ? "" : check.message});
    }
    EXPECT_THAT(gpu.take_messages(), testing::IsEmpty());
    return drawn;
  }
  static Drawn draw_job(const Pass& pass, const Job& job = grey_job()) {
    return draw_each(pass, {job}).front();
  }
  // The first pixel that the pass draws over a grey frame.
  static Rgba draw(Pass pass, const Lower& lower = [](auto&) {}) {
    return draw_each(std::move(pass), {grey_job()}, lower).front().image.at(0, 0);
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace rainbench::own
