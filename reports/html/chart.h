#pragma once

#include <functional>
#include <string>
#include <vector>

// Charts as inline SVG, coloured by the page's style sheet.
namespace rainbench::reports {

struct Tick {
  double value = 0;
  std::string label;
};

enum class Scale { from_zero, zoomed, logarithmic };

struct Axis {
  std::string title;
  Scale scale = Scale::from_zero;
  std::function<std::string(double)> format;  // of round values; plain numbers if empty
  std::vector<Tick> ticks;                    // rising; round values if empty
  double base = 10;                           // of a logarithmic axis: 2 for bytes
};

struct Point {
  double x = 0;
  double y = 0;
  std::string tip;  // a point with a tip gets a marker
  bool wrong = false;
};

enum class Stroke { solid, dashed, band, level };  // a level line spans the chart at its first y

inline constexpr int guide_colour = -1;

struct Series {
  std::string label;
  int colour = guide_colour;
  Stroke stroke = Stroke::solid;
  std::vector<Point> points;
};

struct Chart {
  std::string title;
  std::string subtitle;
  Axis x;
  Axis y;
  std::vector<Series> series;
};

// Leaves out the points that its axes cannot show. Empty if there are no others.
std::string to_html(const Chart& chart);

// The style sheet's class for a series.
std::string colour_class(int colour);

struct ChartBar {
  std::string label;
  double length = 0;
  std::string figure;
  std::string remark;
  int colour = 0;
  bool wrong = false;
};

// Bars from zero, cut at `full`, which is the longest if it is 0.
std::string bar_list(const std::vector<ChartBar>& bars, double full = 0);

// The bars end to end, with a legend.
std::string stacked_bar(const std::vector<ChartBar>& parts);

}  // namespace rainbench::reports
