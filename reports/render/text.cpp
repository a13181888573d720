#include <fmt/core.h>

#include <utility>

#include "reports/render/report.h"
#include "reports/results/escape.h"
#include "reports/results/units.h"
#include "support/lists.h"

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

constexpr std::size_t screen_width = 100;

Table with_short_notes(Table table) {
  for (const std::string& note : std::exchange(table.notes, {}))
    extend(table.notes, broken_into_lines(note, screen_width - 2));
  return table;
}

std::string console_text(const Report& report, const Table& banner, Screen screen) {
  const bool is_first = screen == Screen::first;
  std::vector<std::string> parts{to_console(banner)};
  const auto show = [&](const Listing& listing) {
    const auto& [table, shown] = listing;
    if (shown.in_terminal && (shown.screen == Screen::both || shown.screen == screen) && !lacks_rows(table))
      parts.push_back(to_console(table, is_first ? screen_width : SIZE_MAX));
  };
  const std::size_t count = report.sections.size();
  for (std::size_t i = 0; i < count; ++i)
    visit_each<Listing>(report.sections[is_first ? i : count - 1 - i].blocks, show);
  parts.push_back(join_filled({verdict_line(report.verdict), printable_line(report.device)}, " on "));
  return join_filled(parts, "\n") + '\n';
}

}  // namespace

std::string to_first_screen(const Report& report) {
  Table banner = with_short_notes(banner_of(report));
  banner.title = fmt::format("{} {} on {}", report.command, verdict_word(report.verdict), report.title);
  return console_text(report, banner, Screen::first);
}

std::string to_console(const Report& report) { return console_text(report, banner_of(report), Screen::full); }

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
