#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "reports/render/report.h"
#include "reports/results/escape.h"
#include "reports/results/units.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

std::string element(std::string_view tag, std::string_view style, std::string_view html) {
  if (html.empty()) return {};
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, style.empty() ? "" : fmt::format(R"( class="{}")", style),
                     html);
}

class Page {
 public:
  std::string body(const Report& report) {
    const std::string word = verdict_word(report.verdict);
    const Text badge{word, "badge " + to_lower(word), "strong"};
    const Box verdict{"verdict", {badge, Text{report.verdict.reason, "", "span"}}};
    const std::string top = html({Text{"rainbench", "brand"}, verdict, Text{report.title, "", "h1"}});
    const std::string header = element("header", "", top + html(report.banner));
    return header + element("div", "page", sections(report, ""));
  }

 private:
  // `prefix` keeps the anchors of several runs apart.
  std::string sections(const Report& report, const std::string& prefix) {
    std::string top;
    std::string links;
    std::string rest;
    for (const Section& section : report.sections) {
      const std::string content = html(section.blocks);
      if (section.heading.empty()) top += content;
      if (section.heading.empty() || content.empty()) continue;
      std::string anchor = escape_markup(to_lower(prefix + section.heading));
      std::ranges::replace(anchor, ' ', '-');
      links += fmt::format(R"(<a href="#{}">{}</a>)", anchor, escape_markup(section.heading));
      rest += fmt::format("<section id=\"{}\">{}{}</section>\n", anchor,
                          html({Text{section.heading, "", "h2"}, Text{section.lead, "lead"}}), content);
    }
    return fmt::format("{}<nav>{}</nav>\n{}", top, links, rest);
  }

  std::string html(const Blocks& blocks) {
    std::string all;
    for (const Block::variant& block : blocks)
      all += std::visit([this](const auto& one) { return this->draw(one); }, block);
    return all;
  }

  static std::string draw(const auto& chart) { return to_html(chart); }
  static std::string draw(const Listing& listing) {
    return listing.shown.on_page ? to_html(listing.table) : "";
  }
  static std::string draw(const Text& text) {
    return element(text.tag, text.style, escape_markup(text.text));
  }
  std::string draw(const Box& box) { return element(box.tag, box.style, html(box.blocks)); }
  std::string draw(const Fold& fold) {
    const std::string content = html(fold.blocks);
    if (content.empty()) return {};
    return fmt::format("<details{}>{}{}</details>\n", fold.open ? " open" : "",
                       draw(Text{fold.title, "", "summary"}), content);
  }
  std::string draw(const Picture& picture) {
    try {
      return element("figure", "hero", zoomable(picture, Fidelity::compact));
    } catch (const InputError&) {
      return {};
    }
  }
  std::string draw(const Pictures& pictures) {
    std::string shown;
    for (const Picture& picture : pictures.all) {
      if (const std::string image = image_of(picture, pictures.fidelity); !image.empty())
        shown += element("figure", "", image + draw(Text{picture.title, "", "figcaption"}));
    }
    if (!shown.empty())
      shown = draw(Text{pictures.lead, "lead"}) + element("div", "pictures", shown) +
              draw(Text{pictures.note, "note"});
    if (!pictures.counts_missing || missing_ == 0) return shown;
    const std::string missing = counted(std::exchange(missing_, 0), "picture");
    return shown + draw(Text{"Not found beside the results file: " + missing + ".", "note"});
  }
  std::string draw(const Report& part) { return sections(part, fmt::format("device{}-", ++parts_)); }

  std::string zoomable(const Picture& picture, Fidelity fidelity) {
    return fmt::format(R"(<div class="zoom" tabindex="0"><img alt="{}" src="{}"></div>)",
                       escape_markup(picture.title), data_url(picture, fidelity, bytes_left_));
  }

  // Or a line that says why it is not shown. Missing ones are only counted: a stored results file has none.
  std::string image_of(const Picture& picture, Fidelity fidelity) {
    try {
      return zoomable(picture, fidelity);
    } catch (const MissingPicture&) {
      ++missing_;
      return {};
    } catch (const InputError& error) {
      return draw(Text{fmt::format("{} is not shown: {}.", picture.path, error.what()), "absent"});
    }
  }

  std::uint64_t bytes_left_ = max_embedded_bytes;
  std::size_t missing_ = 0;
  int parts_ = 0;
};

}  // namespace

Block card(const Table& table, Shown shown) {
  return Box{"card", {Text{table.title, "", "h3"}, Listing{table, shown}}};
}

Block folded(const Table& table, Shown shown, const std::string& title) {
  if (table.rows.empty()) return {};
  return Fold{title.empty() ? table.title : title, {Box{"card", {Listing{table, shown}}}}};
}

Block folded_if_long(const Table& table, Shown shown) {
  constexpr std::size_t most_lines = 12;
  return table.rows.size() > most_lines ? folded(table, shown) : card(table, shown);
}

std::string to_html(const Report& report) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>rainbench {}: {}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     verdict_word(report.verdict), escape_markup(report.title), style_sheet(),
                     Page().body(report));
}

}  // namespace rainbench::reports
