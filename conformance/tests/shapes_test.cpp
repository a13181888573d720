#include <algorithm>
#include <cstdlib>
#include <random>
#include <set>

#include "conformance/catalogue.h"
#include "conformance/tests/fixture.h"
#include "kernels/tuning/tunables.h"

namespace rainbench::conformance {
namespace {

using kernels::Shape;

// Those with the smallest and the largest tile come first, and the rest in a seeded order.
std::vector<Shape> shapes_of(const kernels::Tunable& tunable) {
  std::vector<Shape> shapes;
  for (std::uint32_t digits = 0; digits < 1U << 12; ++digits) {
    const auto digit = [&](int place) { return digits >> (2 * place) & 3; };
    const Shape shape{4U << digit(0),
                      {1U << digit(1), 1U << digit(2)},
                      {1U << digit(3), 1U << digit(4)},
                      std::array{0U, 64U, 100U, 512U}.at(digit(5))};
    if (tunable.takes(shape)) shapes.push_back(shape);
  }
  std::ranges::shuffle(shapes, std::mt19937(1));
  const auto pixels = [](const Shape& shape) { return shape.tile().pixels(); };
  std::swap(shapes[0], *std::ranges::min_element(shapes, {}, pixels));
  std::swap(shapes[1], *std::ranges::max_element(shapes.begin() + 1, shapes.end(), {}, pixels));
  return shapes;
}

class Shapes : public OnDevice {
 protected:
  ~Shapes() override { kernels::apply_tuning(gpu().device(), {}); }
};

TEST_F(Shapes, TheUsualOnesAreThoseOfTheEmbeddedShaders) {
  std::size_t shaped = 0;
  for (const kernels::Tunable& tunable : kernels::tunables()) {
    for (const auto& [name, spirv] : tunable.shaders_in(tunable.usual)) {
      const gpu::ShaderInterface embedded = gpu::reflect(gpu::embedded_spirv(name));
      EXPECT_EQ(gpu::reflect(spirv).footprint, embedded.footprint) << name;
      EXPECT_EQ(gpu::reflect(spirv).group_size, embedded.group_size) << name;
      ++shaped;
    }
  }
  EXPECT_EQ(shaped, gpu::shaped_shaders().size());
}

// ci/shapes sets SHAPES, to try more of them.
TEST_F(Shapes, AnyThatAShaderTakesDrawsRight) {
  const std::map<std::string, std::set<std::string>> judges{
      {"blur_tuned", {"blur/tuned/261x139/rgba16f/edges"}},
      {"lens_tuned", {"lens/tuned/301x203/rgba16f/half-wet", "lens/tuned/150x1400/rgba16f/large-cells"}},
      {"splash_tuned", {"splash/tuned/301x203/rgba16f/burst-256"}},
      {"sheets_tuned", {"sheets/tuned/301x203/rgba16f/moving"}},
      {"streaks_draw", {"rain/tuned/301x203/rgba16f/bold", "rain/tuned/131x97/rgba16f/d16"}},
      {"splash_blur", {"frame/tuned/301x203/rgba16f/heavy", "frame/tuned/67x45/rgb10a2/default"}}};
  const char* wanted = std::getenv("SHAPES");
  const Cases cases = all_cases(options, sources);
  for (const kernels::Tunable& tunable : kernels::tunables()) {
    std::vector<Shape> shapes = shapes_of(tunable);
    shapes.resize(std::min<std::size_t>(shapes.size(), wanted != nullptr ? std::stoul(wanted) : 2));
    for (const Shape& shape : shapes) {
      kernels::apply_tuning(gpu().device(), {.shapes{{tunable.name, shape}}});
      for (const auto& [shader, spirv] : tunable.shaders_in(shape))
        EXPECT_EQ(gpu().device().state().interface_of(shader).footprint[0], shape.tile().width);
      for (const std::string& name : judges.at(tunable.name)) {
        const auto test = std::ranges::find(cases, name, &Case::name);
        ASSERT_NE(test, cases.end()) << name;
        const reports::CaseResult result = run_case(*test, session);
        EXPECT_EQ(result.status, reports::Status::pass)
            << name << " with " << to_string(shape) << ": " << result.message;
      }
    }
  }
}

}  // namespace
}  // namespace rainbench::conformance
