#include "kernels/particles/camera.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

#include "kernels/headless/headless.h"
#include "kernels/particles/particles.h"
#include "kernels/particles/positions.h"
#include "support/error.h"

namespace rainbench::kernels {
namespace {

using Vec4 = std::array<double, 4>;

constexpr Extent picture{160, 120};
constexpr Vec3 eye{13.5, 1.25, -7};
constexpr float wall_metres = 2.5F;

Vec4 operator*(const Matrix& matrix, const Vec4& vector) {
  Vec4 result{};
  for (std::size_t i = 0; i < 16; ++i) result[i % 4] += matrix[i] * vector[i / 4];
  return result;
}

// Moves the eye to the origin, and then turns about y, x and z.
Matrix view_matrix(const Vec3& angles) {
  Matrix matrix{};
  for (std::size_t column = 0; column < 4; ++column) {
    Vec4 v = column < 3 ? Vec4{} : Vec4{-eye[0], -eye[1], -eye[2]};
    v[column] = 1;
    for (const std::size_t axis : {1, 0, 2}) {
      double& a = v[(axis + 1) % 3];
      double& b = v[(axis + 2) % 3];
      const double turned = a * std::cos(angles[axis]) - b * std::sin(angles[axis]);
      b = a * std::sin(angles[axis]) + b * std::cos(angles[axis]);
      a = turned;
    }
    for (std::size_t row = 0; row < 4; ++row) matrix[4 * column + row] = static_cast<float>(v[row]);
  }
  return matrix;
}

struct Convention {
  Camera camera;
  float ahead;  // the sign of view space's z in front of the camera
  DepthRange range;
};

std::vector<Convention> conventions() {
  return {
      // Right-handed, reversed with no far plane, and far off centre.
      {{view_matrix({0.3, 2.2, -0.4}), {0.9F, 0, 0, 0, 0, -1.2F, 0, 0, 0.3F, -0.2F, 0, -1, 0, 0, 0.1F, 0}},
       -1,
       {INFINITY, 0.1}},
      // Left-handed, from 0.25 to 50 m, under a flipped viewport, with pixels that are not square.
      {{view_matrix({-0.2, -0.9, 2.8}),
        {1.3F, 0, 0, 0, 0, 1, 0, 0, 0, 0.1F, 50 / 49.75F, 1, 0, 0, -12.5F / 49.75F, 0},
        ClipY::up},
       1,
       {0.25, 50}},
      // Straight down, where yaw and roll are one.
      {{view_matrix({std::acos(0.0), 0.7, 0}), {0.75F, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}},
       -1,
       {INFINITY, 0.1}}};
}

struct Flake {
  double x;
  double y;
  double metres;
};

// From the vertex streams, as an engine's vertex shader and rasteriser would place them.
std::vector<Flake> flakes_on_screen(gpu::Headless& gpu, const Camera& camera, const ParticleParams& params) {
  const Positions positions(gpu.device(), params);
  const gpu::DeviceHandles& handles = gpu.device().handles();
  gpu.run([&](gpu::Recorder& recorder) {
    positions.record(recorder, params);
    // The validation layer checks the buffers' usage.
    const VertexStreams last = positions.vertices(params.regions - 1);
    reinterpret_cast<PFN_vkCmdBindVertexBuffers>(handles.load(handles.instance, "vkCmdBindVertexBuffers"))(
        recorder.commands(), 0, 3, last.buffers.data(), last.offsets.data());
  });
  EXPECT_THROW(static_cast<void>(positions.vertices(params.regions)), gpu::Error);
  const std::vector<std::byte> bytes = gpu.download(positions.table().parts().at(0).values);
  std::vector<Flake> flakes;
  for (std::uint32_t slot = 0; slot < params.regions; ++slot) {
    const VertexStreams streams = positions.vertices(slot);
    for (std::size_t vertex = 0; vertex < streams.count; ++vertex) {
      Vec4 world{0, 0, 0, 1};
      for (std::size_t axis = 0; axis < 3; ++axis) {
        float offset = 0;
        std::memcpy(&offset, &bytes.at(streams.offsets[axis] + vertex * sizeof(float)), sizeof(float));
        world[axis] = eye[axis] + offset;
      }
      const Vec4 clip = camera.projection * (camera.view * world);
      const double down = camera.clip_y == ClipY::down ? clip[1] : -clip[1];
      if (clip[3] > 0.5)
        flakes.push_back({(1 + clip[0] / clip[3]) / 2 * picture.width,
                          (1 + down / clip[3]) / 2 * picture.height, clip[3]});
    }
  }
  return flakes;
}

// On black, in front of a wall that the projection has put into a depth buffer.
std::vector<std::byte> draw_flakes(gpu::Headless& gpu, const Convention& convention,
                                   const ParticleParams& params) {
  const Vec4 wall = convention.camera.projection * Vec4{0, 0, convention.ahead * wall_metres, 1};
  const std::vector<float> stored(picture.pixels(), static_cast<float>(wall[2] / wall[3]));
  std::vector<std::uint32_t> rows(picture.height);
  std::iota(rows.begin(), rows.end(), 0U);
  const gpu::Buffer pixels(gpu.device(), 4 * picture.pixels(), gpu::Memory::readback);
  gpu.run([&](gpu::Recorder& recorder) {
    gpu::Image input(recorder, picture, VK_FORMAT_R8G8B8A8_UNORM);
    gpu::Image output(recorder, picture, VK_FORMAT_R8G8B8A8_UNORM);
    gpu::Image depth(recorder, picture, VK_FORMAT_D32_SFLOAT);
    Particles snow(recorder, picture, params);
    recorder.fill(input, {});
    recorder.upload(depth, std::as_bytes(std::span(stored)));
    snow.record(recorder, {input.view(), output.view()}, depth.view(), params);
    recorder.copy_rows(output, rows, pixels);
    recorder.keep(std::array{std::move(input), std::move(output), std::move(depth)});
    recorder.keep(std::move(snow));
  });
  return {pixels.mapped().begin(), pixels.mapped().end()};
}

TEST(CameraMatrices, PutFlakesWhereTheyPutVerticesAndHideThemBehindTheirDepth) {
  gpu::Headless gpu({.validate = true});
  ParticleParams snow = snow_params();
  snow.regions = 8;
  snow.sight = 6;
  snow.count = 9001;
  snow.opacity = 16;
  for (const Convention& convention : conventions()) {
    const ParticleParams params = seen_through(snow, convention.camera, picture);
    EXPECT_THAT(params.camera, testing::Pointwise(testing::DoubleNear(1e-5), eye));
    EXPECT_NEAR(1 / params.depth_range->at_zero, 1 / convention.range.at_zero, 1e-5);
    EXPECT_NEAR(1 / params.depth_range->at_one, 1 / convention.range.at_one, 1e-5);

    const std::vector<Flake> flakes = flakes_on_screen(gpu, convention.camera, params);
    const std::vector<std::byte> pixels = draw_flakes(gpu, convention, params);
    std::vector<bool> explained(picture.pixels());
    int seen = 0;
    for (const Flake& flake : flakes) {
      if (flake.metres > wall_metres + 0.01) continue;
      const double radius = std::max(1.0, 72 * snow.radius / flake.metres) + 0.01;
      const auto row_start = [](double y) {
        return static_cast<std::size_t>(std::clamp<double>(y, 0, picture.height)) * picture.width;
      };
      for (std::size_t i = row_start(flake.y - radius); i < row_start(flake.y + radius + 1); ++i) {
        const std::size_t row = i / picture.width;
        const double distance = std::hypot(static_cast<double>(i % picture.width) + 0.5 - flake.x,
                                           static_cast<double>(row) + 0.5 - flake.y);
        if (distance < radius) explained[i] = true;
        if (distance > 0.7 || flake.metres < 1 || flake.metres > wall_metres - 0.25) continue;
        EXPECT_NE(pixels[4 * i], std::byte{0}) << "no flake at " << flake.x << ", " << flake.y;
        ++seen;
      }
    }
    EXPECT_GT(seen, 20);
    int strays = 0;
    for (std::size_t i = 0; i < picture.pixels(); ++i)
      strays += pixels[4 * i] != std::byte{0} && !explained[i] ? 1 : 0;
    EXPECT_EQ(strays, 0);
  }
  EXPECT_THAT(gpu.take_messages(), testing::IsEmpty());
}

TEST(CameraMatrices, ThatAreNoPlainPerspectiveAreRefused) {
  const auto expect_refused = [](const Matrix& projection, const char* cause) {
    EXPECT_THAT(([&] { seen_through({}, {view_matrix({0.3, 2.2, -0.4}), projection}, picture); }),
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  };
  expect_refused({}, "no perspective");
  expect_refused({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, "no perspective");
  expect_refused({NAN, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}, "no perspective");
  expect_refused({1, 0, 0, 0, 0.1F, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}, "skew");
  expect_refused({1, 0, 0, 0, 0, 1, 0.2F, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}, "oblique");
}

}  // namespace
}  // namespace rainbench::kernels
