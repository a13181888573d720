#include "conformance/claims/claim.h"

#include <fmt/core.h>

#include <algorithm>

#include "conformance/inputs.h"

namespace rainbench::conformance {

Output Kernel::output(std::string_view settings, Job inputs) const {
  inputs.settings = parse_settings(settings);
  return std::move(trial.run(pass, inputs, variant).back());
}

Image Kernel::render(std::string_view settings, Job inputs) const {
  return to_image(output(settings, std::move(inputs)));
}

Job plain_backdrop(Extent size, Rgba colour) { return {.frame = std::make_shared<Image>(size, colour)}; }

Job noisy_inputs(Extent size, Format format) {
  Dice dice("claims");
  return {.format = format,
          .frame = noise_frame(size, format, dice),
          .depth = noise_depth(size, 20, dice),
          .pages = noise_pages({16, 16}, 3, dice),
          .streaks = noise_streaks({16, 16}, dice)};
}

void offer_curve(const Kernel& kernel, reports::Curve curve) {
  const std::vector<std::string> variants = kernel.trial.session().options.variants_of(kernel.pass);
  if (kernel.variant != (std::ranges::count(variants, usual_variant) > 0 ? usual_variant : variants.back()))
    return;
  kernel.trial.result().curves.push_back(std::move(curve));
}

void add_claim_cases(Cases& cases, const SuiteOptions& options) {
  for (const Claims& group : {general_claims(), lens_claims(), splash_claims(), wetness_claims(),
                              region_claims(), precipitation_claims()}) {
    for (const Claim& claim : group) {
      if (claim.suite > options.suite) continue;
      const Pass& pass = find_pass(claim.pass);
      for (const std::string& variant : options.variants_of(pass)) {
        if (claim.of_sums && variant == billboards_variant) continue;
        cases.push_back({fmt::format("{}/{}/claim/{}", pass.name, variant, claim.label),
                         [check = claim.check, &pass, variant](Trial& trial) {
                           check(trial, {trial, pass, variant});
                           trial.result().evidence.judged_pass =
                               pass.bar.only_repeats && pass.rows.technique.empty();
                           // A claim's allowance is no derived bound, so it must not stand as its pass's
                           // worst error.
                           if (trial.result().status == reports::Status::pass) trial.result().worst.reset();
                         },
                         &pass});
      }
    }
  }
}

}  // namespace rainbench::conformance
