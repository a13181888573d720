#include "reports/html/markup.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "reports/results/escape.h"
#include "support/text.h"

namespace rainbench::reports {

std::string text_element(std::string_view tag, std::string_view css_class, std::string_view text) {
  if (text.empty()) return {};
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag,
                     css_class.empty() ? "" : fmt::format(R"( class="{}")", css_class), escape_markup(text));
}

std::string block(std::string_view css_class, std::string_view html) {
  return html.empty() ? "" : fmt::format("<div class=\"{}\">{}</div>\n", css_class, html);
}

std::string folded(std::string_view summary, std::string_view html, bool open) {
  if (html.empty()) return {};
  return fmt::format("<details{}>{}{}</details>\n", open ? " open" : "", text_element("summary", "", summary),
                     html);
}

std::string folded(Table table) {
  const std::string title = std::exchange(table.title, {});
  return table.rows.empty() ? "" : folded(title, block("card", to_html(table)));
}

std::string folded_if_long(Table table) {
  constexpr std::size_t most_lines = 12;
  return table.rows.size() > most_lines ? folded(std::move(table)) : block("card", to_html(table));
}

std::string sections_html(const std::vector<Section>& sections, std::string_view prefix) {
  std::string links;
  std::string html;
  for (const Section& section : sections) {
    if (section.html.empty()) continue;
    std::string anchor = escape_markup(to_lower(fmt::format("{}{}", prefix, section.title)));
    std::ranges::replace(anchor, ' ', '-');
    links += fmt::format(R"(<a href="#{}">{}</a>)", anchor, escape_markup(section.title));
    html +=
        fmt::format("<section id=\"{}\">{}{}{}</section>\n", anchor, text_element("h2", "", section.title),
                    text_element("p", "lead", section.lead), section.html);
  }
  return fmt::format("<nav>{}</nav>\n{}", links, html);
}

}  // namespace rainbench::reports
