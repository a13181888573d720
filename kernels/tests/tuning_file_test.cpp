#include <gmock/gmock.h>

#include "kernels/tuning/tuning.h"
#include "support/error.h"

namespace rainbench::kernels {
namespace {

std::string tuning_for(const std::string& device) {
  return R"({"version": 1, "device": ")" + device + R"(", "shapes": {}})";
}

TEST(TuningFile, TakesCommentsEscapesAndKeysInAnyOrder) {
  const Tuning tuning = parse_tuning(
      "\xEF\xBB\xBF// by hand\r\n"
      R"({"shapes": {"lens\u005ftuned": {"band": 64/* or 0 */, "runs": [2, 1], "patches": [ 1,4 ], "patch_width": 8}},
          "device": "\"é\u00e9 雨\u96E8 🌧\ud83c\udf27\\\/\t // /*", "version": 1} // end)");
  EXPECT_EQ(tuning.device, "\"éé 雨雨 🌧🌧\\/\t // /*");
  EXPECT_THAT(tuning.shapes, testing::ElementsAre(testing::Pair("lens_tuned", Shape{8, {1, 4}, {2, 1}, 64})));
}

TEST(TuningFile, IsRefusedWhereverItIsCutShort) {
  const std::string text = tuning_for(R"(é\ud83c\udf27\n)");
  EXPECT_NO_THROW(parse_tuning(text));
  for (std::size_t size = 0; size < text.size(); ++size)
    EXPECT_THROW(parse_tuning(text.substr(0, size)), InputError) << size;
}

TEST(TuningFile, IsRefusedWithTheCause) {
  std::string long_list = "[0";
  for (int i = 0; i < 64; ++i) long_list += ",0";
  for (const auto& each : std::vector<std::pair<std::string, std::string>>{
           {"{\n\"version\": 1,\n}", "a key in quotes in line 3"},
           {R"({"version" 1})", "':'"},
           {R"({"version": 1 "device": ""})", "',' or '}'"},
           {R"({"version": one})", "a value"},
           {R"({"version": "1"})", "version \"1\""},
           {R"({"version": 1, "version": 1})", "given twice"},
           {tuning_for("") + "{}", "the end of the file"},
           {tuning_for("") + "/*", "the end of a comment"},
           {tuning_for("\n"), "a closing quote"},
           {tuning_for("\\q"), "an escape"},
           {tuning_for("\\u12g4"), "four hexadecimal digits"},
           {tuning_for("\\ud83c"), "a character"},
           {tuning_for("\xE9t\xE9"), "a character"},
           {tuning_for("\xC0\xAF"), "a character"},
           {std::string(100000, '['), "nests deeper"},
           {long_list, "limit of 64 entries"}}) {
    EXPECT_THAT([&] { parse_tuning(each.first); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(each.second)));
  }
}

}  // namespace
}  // namespace rainbench::kernels
