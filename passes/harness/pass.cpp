#include "passes/harness/pass.h"

#include "reference/params/names.h"
#include "support/text.h"

namespace rainbench {

std::vector<Implementation> plain_and_tuned(const PrepareVariant& prepare) {
  const auto as = [&](Variant variant) {
    return Implementation{to_string(variant), [=](gpu::Headless& gpu, const Job& job, std::size_t sets) {
                            return prepare(gpu, job, variant, sets);
                          }};
  };
  return {as(Variant::plain), as(Variant::tuned)};
}

std::vector<Implementation> plain_tuned_and_in_place(const PrepareVariant& prepare) {
  std::vector<Implementation> all = plain_and_tuned(prepare);
  all.push_back({in_place_variant, [=](gpu::Headless& gpu, Job job, std::size_t sets) {
                   job.in_place = true;
                   return prepare(gpu, job, Variant::tuned, sets);
                 }});
  return all;
}

Pass as_port(Pass pass, const Bar& bar, bool our_blur) {
  pass.bar = bar;
  pass.reference = [bar, our_blur, ours = pass.reference](const Job& job, ReferenceRequest request) {
    request.precision.ported = true;
    request.precision.ported_blur = !our_blur;
    request.precision.half = bar.half;
    if (request.take_band) {
      request.take_band = [&bar, take = request.take_band](Expected& band) {
        bar.apply_to(band);
        take(band);
      };
    }
    std::vector<Expected> stages = ours(job, request);
    for (Expected& stage : stages) bar.apply_to(stage);
    return stages;
  };
  return pass;
}

std::vector<std::string> Pass::variants() const { return mapped(implementations, &Implementation::name); }

std::unique_ptr<Prepared> Pass::prepare(gpu::Headless& gpu, const Job& job, std::string_view variant,
                                        std::size_t sets) const {
  return find_named(implementations, "variant", variant, &Implementation::name).prepare(gpu, job, sets);
}

}  // namespace rainbench
