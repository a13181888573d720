#pragma once

#include <string>
#include <variant>
#include <vector>

#include "reports/render/chart.h"
#include "reports/render/pictures.h"
#include "reports/render/table.h"
#include "reports/verdict/ledger.h"

// A report is one list of sections, which the terminal, Markdown and the HTML page each render. All its text
// is plain, and they escape it. A block around nothing is nothing, so a report shows only what it has.
namespace rainbench::reports {

struct Block;
using Blocks = std::vector<Block>;

struct Section {
  std::string heading;  // of the page; without one, the section stands above the page's links
  std::string lead;
  Blocks blocks;
};

struct Report {
  std::string command;  // "rainbench compare"
  Verdict verdict;
  std::string device;  // that the verdict is on, if it is of one run
  std::string title;
  Blocks banner;
  std::vector<Section> sections;
};

// The terminal shows a run as a first screen, or in full.
enum class Screen { both, first, full };

struct Shown {
  bool in_terminal = true;
  bool in_markdown = true;
  bool on_page = true;
  bool folded = false;  // in Markdown
  Screen screen = Screen::both;
};

inline constexpr Shown page_only{.in_terminal = false, .in_markdown = false};
inline constexpr Shown text_only{.on_page = false};
inline constexpr Shown terminal_only{.in_markdown = false, .on_page = false};
inline constexpr Shown first_screen_only{.in_markdown = false, .on_page = false, .screen = Screen::first};
inline constexpr Shown markdown_only{.in_terminal = false, .on_page = false};

// All that the terminal and Markdown show of a section. A table without columns is a heading and its
// paragraphs.
struct Listing {
  Table table;
  Shown shown;
};

// The others are for the page alone. A style is a class of its style sheet.
struct Text {
  std::string text;
  std::string style;
  std::string tag = "p";
};

struct Box {
  std::string style;
  Blocks blocks;
  std::string tag = "div";
};

struct Fold {
  std::string title;  // which opens it
  Blocks blocks;
  bool open = false;
};

// A lone picture stands beside the banner. A report within a report is shown in Markdown too.
struct Block : std::variant<Listing, Text, Box, Fold, Chart, Bars, Stack, Pictures, Picture, Report> {
  using variant::variant;
};

// In order, and wherever they are nested.
template <typename Kind>
void visit_each(const Blocks& blocks, const auto& visit) {
  for (const Block& block : blocks) {
    if (const auto* box = std::get_if<Box>(&block)) visit_each<Kind>(box->blocks, visit);
    if (const auto* fold = std::get_if<Fold>(&block)) visit_each<Kind>(fold->blocks, visit);
    if (const auto* found = std::get_if<Kind>(&block)) visit(*found);
  }
}

// A table as the page shows it: under its title, or folded away under that or another.
Block card(const Table& table, Shown shown = {});
Block folded(const Table& table, Shown shown = {}, const std::string& title = "");
Block folded_if_long(const Table& table, Shown shown = {});

// Both end with the verdict. The first screen of a run takes the sections in order. The full text takes them
// from last to first, since its last lines are the ones that stay in view.
std::string to_first_screen(const Report& report);
std::string to_console(const Report& report);
std::string to_markdown(const Report& report);
std::string to_html(const Report& report);  // one page that needs no other file, no script and no network

std::string_view style_sheet();

}  // namespace rainbench::reports
