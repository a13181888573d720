#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reports/render/table.h"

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
  bool of_times = false;                      // its ticks share one unit
};

struct Point {
  double x = 0;
  double y = 0;
  std::string tip;  // a point with a tip gets a marker
  bool wrong = false;
};

enum class Stroke { solid, dashed, band, level, thin };  // a level line spans the chart at its first y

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

struct ChartBar {
  std::string label;
  double length = 0;
  Cell figure;
  std::string remark;
  int colour = 0;
  bool wrong = false;
};

// Bars from zero, one below the other.
struct Bars {
  std::vector<ChartBar> bars;
  double full = 0;  // where they are cut; 0 for the longest
};

// Bars end to end, with a legend.
struct Stack {
  std::string caption;
  std::vector<ChartBar> parts;
};

std::string to_html(const Bars& list);
std::string to_html(const Stack& stack);

}  // namespace rainbench::reports
