#include "passes/harness/pass.h"

#include <algorithm>

#include "reference/params/names.h"
#include "support/text.h"

namespace rainbench {

std::vector<Implementation> plain_and_tuned(
    const std::function<std::unique_ptr<Prepared>(gpu::Headless&, const Job&, Variant, std::size_t sets)>&
        prepare) {
  const auto as = [&](Variant variant) {
    return Implementation{to_string(variant), [=](gpu::Headless& gpu, const Job& job, std::size_t sets) {
                            return prepare(gpu, job, variant, sets);
                          }};
  };
  return {as(Variant::plain), as(Variant::tuned)};
}

std::vector<std::string> Pass::variants() const {
  std::vector<std::string> names(implementations.size());
  std::ranges::transform(implementations, names.begin(), &Implementation::name);
  return names;
}

std::unique_ptr<Prepared> Pass::prepare(gpu::Headless& gpu, const Job& job, std::string_view variant,
                                        std::size_t sets) const {
  const auto found = std::ranges::find(implementations, variant, &Implementation::name);
  if (found == implementations.end()) throw_unknown("variant", variant, variants());
  return found->prepare(gpu, job, sets);
}

}  // namespace rainbench
