#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "reports/verdict/ledger.h"

namespace rainbench::reports {

// Where a pass has no reference and the user gives no bar, its picture is held to the base's by this.
inline constexpr double usual_picture_psnr = 50;

// Which pictures a gate or a comparison must hold to the base's, and what it has shown of them.
class PictureTally {
 public:
  // By the user's own bar, if either is given.
  PictureTally(std::optional<double> min_psnr, std::optional<double> max_error)
      : min_psnr_(min_psnr), max_error_(max_error) {}

  // Passes that have no reference on this side, or another than on the first, are due.
  void add_side(const Context& context);

  // Of one row or case that both sides ran. True if the pictures differ, and so must be judged.
  bool differ(const std::string& name, const Evidence& base, const Evidence& next);

  // A changed picture passes nothing if the unchanged input would always have met the user's bar too.
  void enter(Ledger& ledger) const;

  [[nodiscard]] bool any_compared() const { return compared_; }
  // "; the picture of my-pass was not compared, ..."; empty if all were.
  [[nodiscard]] std::string not_compared() const;

 private:
  std::optional<double> min_psnr_;
  std::optional<double> max_error_;
  std::set<std::string> due_, changed_, telling_, unpictured_;  // passes
  std::map<std::string, std::string> references_;
  bool compared_ = false;
};

}  // namespace rainbench::reports
