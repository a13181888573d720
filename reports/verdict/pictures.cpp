#include "reports/verdict/pictures.h"

#include <fmt/core.h>

#include <cmath>

#include "support/text.h"

namespace rainbench::reports {

void PictureTally::add_side(const Context& context) {
  for (const OwnPass& pass : context.own_passes) {
    const std::string& first = references_.try_emplace(pass.name, pass.reference).first->second;
    if (pass.implements.empty() && (pass.reference.empty() || pass.reference != first))
      due_.insert(pass.name);
  }
}

bool PictureTally::differ(const std::string& name, const Evidence& base, const Evidence& next) {
  const std::string pass = pass_in(name);
  if (!due_.contains(pass)) return false;
  if (base.sketch.has_value() != next.sketch.has_value()) unpictured_.insert(pass);
  if (!base.sketch || !next.sketch) return false;
  compared_ = true;
  const bool input_meets_bar = (min_psnr_ || max_error_) &&
                               base.sketch->input_psnr >= min_psnr_.value_or(-HUGE_VAL) &&
                               base.sketch->input_error <= max_error_.value_or(HUGE_VAL);
  if (!input_meets_bar) telling_.insert(pass);
  if (base.sketch->digest == next.sketch->digest) return false;
  changed_.insert(pass);
  return true;
}

void PictureTally::enter(Ledger& ledger) const {
  for (const std::string& pass : changed_) {
    if (!telling_.contains(pass))
      ledger.require(
          {kinds::picture, pass, "changed its picture, under a bar that the unchanged input meets too"});
  }
}

std::string PictureTally::not_compared() const {
  if (unpictured_.empty()) return {};
  return fmt::format("; the picture of {} was not compared, since one side holds nothing to compare it with",
                     join(std::vector(unpictured_.begin(), unpictured_.end()), " and "));
}

}  // namespace rainbench::reports
