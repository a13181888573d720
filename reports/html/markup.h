#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/tables/table.h"

// The page's building blocks. Arguments named `html` are markup; all others are text, which is escaped.
// A block around nothing is nothing, so a run shows only what it has.
namespace rainbench::reports {

struct Section {
  std::string title;
  std::string lead;
  std::string html;
};

std::string text_element(std::string_view tag, std::string_view css_class, std::string_view text);
std::string block(std::string_view css_class, std::string_view html);
std::string folded(std::string_view summary, std::string_view html, bool open = false);

// The table under its title, which opens it.
std::string folded(Table table);

// The table in the open, unless it is long.
std::string folded_if_long(Table table);

// Links to the sections, and the sections. `prefix` keeps the anchors of several runs apart.
std::string sections_html(const std::vector<Section>& sections, std::string_view prefix);

std::string_view style_sheet();

}  // namespace rainbench::reports
