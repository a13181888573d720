#include "reports/results/order.h"

#include <chrono>
#include <cstdio>

namespace rainbench::reports {

std::optional<std::int64_t> instant_of(const std::string& date) {
  using namespace std::chrono;
  unsigned y = 0, m = 0, d = 0, h = 0, min = 0, s = 0, zone_h = 0, zone_min = 0;
  const int read = std::sscanf(date.c_str(), "%4u-%2u-%2u%*1[T ]%2u:%2u:%2u", &y, &m, &d, &h, &min, &s);
  const year_month_day calendar{year(static_cast<int>(y)), month(m), day(d)};
  if (read < 3 || !calendar.ok()) return std::nullopt;
  seconds instant = sys_days(calendar).time_since_epoch() + hours(h) + minutes(min) + seconds(s);
  if (const std::size_t sign = date.find_first_of("+-", sizeof "2026-01-31"); sign != std::string::npos) {
    if (std::sscanf(&date[sign + 1], "%2u:%2u", &zone_h, &zone_min) < 2)
      std::sscanf(&date[sign + 1], "%2u%2u", &zone_h, &zone_min);
    instant += (date[sign] == '-' ? 1 : -1) * (hours(zone_h) + minutes(zone_min));
  }
  return instant.count();
}

std::pair<std::int64_t, std::int64_t> order_of(const Context& context) {
  const std::int64_t own = instant_of(context.date).value_or(0);
  return {instant_of(context.revision_date).value_or(own), own};
}

bool is_same_revision(const std::string& one, const std::string& other) {
  const auto is_hash = [](const std::string& text) {
    constexpr std::size_t shortest = 7;
    return text.size() >= shortest && text.find_first_not_of("0123456789abcdef") == std::string::npos;
  };
  if (is_hash(one) && is_hash(other)) return one.starts_with(other) || other.starts_with(one);
  return !one.empty() && one == other;
}

}  // namespace rainbench::reports
