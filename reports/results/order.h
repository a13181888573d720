#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "reports/results/results.h"

// Where a run stands among others.
namespace rainbench::reports {

struct Revision {
  std::string name;
  std::string date;  // empty if git does not know it
};

// Seconds since 1970, of an ISO 8601 date. One without a zone is in UTC.
std::optional<std::int64_t> instant_of(const std::string& date);

// By its revision's date, which its own stands in for, and then by its own. An unreadable date comes first.
std::pair<std::int64_t, std::int64_t> order_of(const Context& context);

// Its revision, or else its date.
inline const std::string& run_name(const Context& context) {
  return context.revision.empty() ? context.date : context.revision;
}

// A hash may be shortened.
bool is_same_revision(const std::string& one, const std::string& other);

}  // namespace rainbench::reports
