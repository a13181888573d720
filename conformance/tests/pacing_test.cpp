// Work that is cut into short submissions gives the same answers.
#include <gmock/gmock.h>

#include "conformance/catalogue.h"
#include "conformance/tests/fixture.h"
#include "support/text.h"

namespace rainbench::conformance {
namespace {

int submissions = 0;
PFN_vkQueueSubmit real_submit = nullptr;

class Paced : public testing::Test {
 protected:
  Paced() {
    auto& api = const_cast<gpu::Api&>(gpu.device().api());
    real_submit = std::exchange(api.vkQueueSubmit,
                                [](auto... arguments) { return ++submissions, real_submit(arguments...); });
  }

  reports::CaseResult run(const std::string& name) {
    const Cases cases = all_cases(options, sources);
    submissions = 0;
    return run_case(*std::ranges::find(cases, name, &Case::name), session);
  }

  gpu::Headless gpu{{.validate = true}};
  SuiteOptions options;
  Sources sources;
  Session session{gpu, options, sources, "test-output/paced"};
};

TEST_F(Paced, SlicesOfADispatchGiveTheWhole) {
  for (const std::string& name :
       split("lens/tuned/301x203/rgba16f/half-wet, rain/plain/131x97/rgba16f/8-regions, "
             "frame/tuned/301x203/rgba8/heavy, rain/tuned/67x45/rgba16f/overfull-bins, "
             "blur/tuned/320x180/srgb8/default, positions/tuned/few-groups",
             ',')) {
    gpu.pace_for(1e15);
    run(name);
    const int whole = submissions;
    gpu.pace_for(1e8);
    const reports::CaseResult result = run(name);
    EXPECT_EQ(result.status, reports::Status::pass) << name << ": " << result.message;
    EXPECT_GT(submissions, whole + 2) << name;
  }
}

TEST_F(Paced, ATransferThatIsTooLongIsASkip) {
  gpu.pace_for(1e6);
  const reports::CaseResult result = run("lens/tuned/301x203/rgba16f/half-wet");
  EXPECT_EQ(result.status, reports::Status::skip);
  EXPECT_THAT(result.message, testing::HasSubstr("100 ms"));
}

}  // namespace
}  // namespace rainbench::conformance
