#include <fmt/core.h>

#include <utility>

#include "reports/render/report.h"
#include "reports/results/escape.h"
#include "reports/results/units.h"

namespace rainbench::reports {
namespace {

// A report of several runs has none, since its tables name the devices.
Table banner_of(const Report& report) {
  if (report.device.empty()) return {};
  Table banner{report.title};
  visit_each<Text>(report.banner, [&](const Text& line) { banner.notes.push_back(line.text); });
  std::erase(banner.notes, "");
  return banner;
}

bool lacks_rows(const Table& table) { return !table.columns.empty() && table.rows.empty(); }

std::string folded_markdown(Table table) {
  const std::string title = escape_markup(printable_line(std::exchange(table.title, {})));
  return fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", title, to_markdown(table));
}

}  // namespace

std::string to_console(const Report& report) {
  std::vector<std::string> parts{to_console(banner_of(report))};
  const auto show = [&](const Listing& listing) {
    if (listing.shown.in_terminal && !lacks_rows(listing.table)) parts.push_back(to_console(listing.table));
  };
  for (std::size_t i = report.sections.size(); i-- > 0;) visit_each<Listing>(report.sections[i].blocks, show);
  parts.push_back(join_filled({verdict_line(report.verdict), printable_line(report.device)}, " on "));
  return join_filled(parts, "\n") + '\n';
}

std::string to_markdown(const Report& report) {
  std::string text = to_markdown(banner_of(report));
  std::string parts;
  const auto show = [&](const Listing& listing) {
    if (!listing.shown.in_markdown || lacks_rows(listing.table)) return;
    text += listing.shown.folded ? folded_markdown(listing.table) : to_markdown(listing.table);
  };
  for (const Section& section : report.sections) {
    visit_each<Listing>(section.blocks, show);
    visit_each<Report>(section.blocks, [&](const Report& part) { parts += to_markdown(part); });
  }
  return fmt::format("{} {} {}\n\n{}{}", parts.empty() ? "##" : "#", report.command,
                     escape_markdown(verdict_line(report.verdict)), text, parts);
}

}  // namespace rainbench::reports
