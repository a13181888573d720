#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "reference/params/names.h"
#include "reference/params/settings.h"
#include "support/error.h"

namespace rainbench {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Params>
auto setting(const std::string& name, const std::string& value) {
  return [=] { return with_settings(Params{}, {{name, value}}); };
}

template <class Params>
class ParameterTable : public testing::Test {
 protected:
  static std::vector<Parameter> described(Params params = {}) { return describe(fields(params)); }
};
using EveryTable = testing::Types<BlurParams, LensParams, WetnessParams, SplashParams, ParticleParams,
                                  SheetsParams, EmitterParams, FrameParams>;
TYPED_TEST_SUITE(ParameterTable, EveryTable, testing::internal::DefaultNameGenerator);

std::string in_each_component(const Parameter& parameter, double number) {
  std::string text = fmt::format("{}", number);
  for (std::size_t more = 1; more < parameter.components; ++more) text += fmt::format(",{}", number);
  return text;
}

TYPED_TEST(ParameterTable, HasUniqueNamesAndDefaultsThatReadBack) {
  EXPECT_NO_THROW(check_ranges(TypeParam{}));
  std::set<std::string> names;
  for (const Parameter& parameter : this->described()) {
    EXPECT_TRUE(names.insert(parameter.name).second) << parameter.name;
    EXPECT_FALSE(parameter.help.empty()) << parameter.name;
    EXPECT_NO_THROW(setting<TypeParam>(parameter.name, parameter.value)());
  }
}

TYPED_TEST(ParameterTable, TakesBothEndsOfARangeIntoThatParameterAlone) {
  const std::vector<Parameter> defaults = this->described();
  for (const Parameter& parameter : defaults) {
    std::vector<std::string> ends = parameter.choices;
    if (ends.empty())
      ends = {in_each_component(parameter, parameter.min), in_each_component(parameter, parameter.max)};
    for (const std::string& end : ends) {
      const std::vector<Parameter> changed = this->described(setting<TypeParam>(parameter.name, end)());
      for (std::size_t i = 0; i < changed.size(); ++i) {
        EXPECT_EQ(changed[i].value, changed[i].name == parameter.name ? end : defaults[i].value);
      }
    }
  }
}

TYPED_TEST(ParameterTable, RefusesWhatLiesJustOutsideOrIsNoNumberByName) {
  for (const Parameter& parameter : this->described()) {
    for (const double number : {std::nextafter(parameter.min, -HUGE_VAL),
                                std::nextafter(parameter.max, HUGE_VAL), std::nan(""), HUGE_VAL}) {
      EXPECT_THAT(setting<TypeParam>(parameter.name, in_each_component(parameter, number)),
                  ThrowsMessage<InputError>(HasSubstr(parameter.name)));
    }
    for (const char* text : {"", "wet", "1x", "1,1,1,1"}) {
      EXPECT_THAT(setting<TypeParam>(parameter.name, text),
                  ThrowsMessage<InputError>(HasSubstr(parameter.name)));
    }
  }
}

TEST(Parameters, ARefusalSaysWhatWouldDo) {
  const auto says = [](const char* part) { return ThrowsMessage<InputError>(HasSubstr(part)); };
  EXPECT_THAT(setting<LensParams>("wetness", "7"), says("0 to 1"));
  EXPECT_THAT(setting<LensParams>("wetness", "0,5"), says("a point for decimals"));
  EXPECT_THAT(setting<ParticleParams>("camera", "1,2"), says("3 numbers"));
  EXPECT_THAT(setting<ParticleParams>("count", "1.5"), says("whole"));
  EXPECT_THAT(setting<ParticleParams>("regions", "6"), says("4 or 8"));
  EXPECT_THAT(setting<WetnessParams>("umbrella", "2"), says("false or true"));
  EXPECT_THAT(setting<LensParams>("Wetnes", "1"), says("did you mean 'wetness'"));
  EXPECT_THAT(setting<SheetsParams>("color", "1,1,1"), says("did you mean 'colour'"));
  EXPECT_THAT(setting<FrameParams>("count", "1"), says("did you mean 'rain.count'"));
  EXPECT_THAT([] { check_ranges(LensParams{.edge = NAN}); }, says("edge"));
}

TEST(Parameters, AreBroughtWithinTheirRangesAndOtherwiseKept) {
  const FrameParams fitted =
      within_ranges({.rain{.velocity{2000, -3, NAN}, .regions = 7, .yaw = -725, .fov = 3},
                     .splash{.age = INFINITY, .burst = 999},
                     .lens{.wetness = -0.1, .reach = 0.3}});
  EXPECT_NO_THROW(check_ranges(fitted));
  EXPECT_EQ(fitted.rain.velocity, (Vec3{1000, -3, -1000}));
  EXPECT_EQ(fitted.rain.regions, 8U);
  EXPECT_EQ(fitted.rain.yaw, -5);
  EXPECT_EQ(fitted.rain.fov, 10);
  EXPECT_EQ(fitted.splash.age, 3600);
  EXPECT_EQ(fitted.splash.burst, 256U);
  EXPECT_EQ(fitted.lens.wetness, 0);
  EXPECT_EQ(fitted.lens.reach, 0.3);
  EXPECT_THAT([] { check_ranges(ParticleParams{.regions = 7}); },
              ThrowsMessage<InputError>(HasSubstr("4 or 8")));
}

TEST(Parameters, TakeValuesAsPeopleWriteThem) {
  Settings settings;
  for (const char* text : {"count=1", " count = 1e6 ", "camera=+1, -2.5 ,.5", "kind=Snow"})
    assign(settings, text);
  ParticleParams params;
  apply_settings(position_fields(params), settings);
  EXPECT_EQ(params.count, 1000000U);
  EXPECT_EQ(params.camera, (Vec3{1, -2.5, 0.5}));
  EXPECT_EQ(params.kind, Precipitation::snow);
  for (const char* yes : {"true", "TRUE", "1"}) EXPECT_TRUE(setting<Exposure>("umbrella", yes)().umbrella);
  for (const char* text : {"count", "=1", ""}) EXPECT_THROW(assign(settings, text), InputError);
}

TEST(NamedValues, ReadSizesAndFormatsInAnyCase) {
  EXPECT_EQ(parse_extent(" 4K"), (Extent{3840, 2160}));
  EXPECT_EQ(parse_extent("1080p"), (Extent{1920, 1080}));
  EXPECT_EQ(to_string(parse_extent("1 X 16384")), "1x16384");
  EXPECT_EQ(parse_format("RGBA8"), Format::rgba8);
  for (const char* size : {"0x4", "4x16385", "4x-4", "4.5x4", "4x", "4x4x4", "5k", "4294967297x1"}) {
    EXPECT_THAT([&] { parse_extent(size); }, ThrowsMessage<InputError>(HasSubstr(size)));
  }
  EXPECT_THAT([] { parse_format("rgba16"); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("did you mean 'rgba16f'"), HasSubstr("rgba8"))));
}

}  // namespace
}  // namespace rainbench
