#include "bench/rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "bench/ceilings/ceilings.h"
#include "reference/params/names.h"
#include "support/error.h"
#include "support/lists.h"
#include "support/text.h"

namespace rainbench::bench {
namespace {

template <class Value>
bool holds(const std::vector<Value>& values, const Value& value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

// Goes along the axes in the order of a row's name: frame, pass, count, label, variant, cache mode and
// sweeps.
struct RowPlanner {
  const Options& options;
  const SuiteOptions& suite = options.suite;
  const SuiteAxes& axes = suite_axes(suite.suite);
  std::vector<RowSpec> rows;
  std::set<std::string> names;
  std::size_t swept_rows = 0;

  std::vector<RowSpec> plan(const std::vector<Pass>& passes) {
    add({.pass = &read_ceiling()});
    add({.pass = &write_ceiling()});
    add({.pass = &atomics_ceiling(), .cache = Cache::hot});
    add({.pass = &dispatch_ceiling(), .cache = Cache::hot});
    add({.pass = &arithmetic_ceiling(), .cache = Cache::hot});
    add({.pass = &sampling_ceiling(), .cache = Cache::hot});
    for (const Extent size : suite.sizes.empty() ? axes.sizes : suite.sizes) {
      for (const Format format : formats_at(size)) {
        add_caches({.pass = &copy_pass(), .size = size, .format = format});
        for (const Pass& pass : passes) {
          if (pass.writes_image()) add_counts({.pass = &pass, .size = size, .format = format});
        }
      }
    }
    for (const Pass& pass : passes) {
      if (!pass.writes_image()) add_counts({.pass = &pass});
    }
    return std::move(rows);
  }

  [[nodiscard]] std::vector<Format> formats_at(Extent size) const {
    if (!suite.formats.empty()) return suite.formats;
    return holds(axes.detailed_sizes, size) ? axes.detailed_formats : std::vector{Format::rgba16f};
  }

  // Such a row has a hot twin. Its size and count are the user's, or else the usual ones, in the first
  // format.
  [[nodiscard]] bool is_detailed(const RowSpec& row) const {
    return row.size && (!suite.sizes.empty() || holds(axes.detailed_sizes, *row.size)) &&
           row.format == formats_at(*row.size).front() &&
           (row.requested || row.count.value_or(axes.usual_count) == axes.usual_count);
  }

  [[nodiscard]] std::vector<std::uint32_t> suites_counts(const RowSpec& row) const {
    const RowAxes::Counted counted = row.pass->rows.counted;
    const bool sweeps = !row.size || (row.size == axes.sweep_size && row.format == Format::rgba16f);
    if (!sweeps || !options.sweeps_counts || counted == RowAxes::Counted::none) return {axes.usual_count};
    return counted == RowAxes::Counted::players ? axes.player_counts : axes.particle_counts;
  }

  void add_counts(RowSpec row) {
    const RowAxes& own = row.pass->rows;
    row.settings = settings_for(*row.pass, suite.settings);
    row.settings.insert(own.defaults.begin(), own.defaults.end());
    row.sustain_seconds = options.sustain_seconds;
    row.explain = options.explain;
    if (own.headline || row.pass->reads.clock) row.play = options.play;
    if (row.play) row.label = "timeline";
    if (std::ranges::count(row.pass->parameters({}), own.count, &Parameter::name) == 0)
      return add_labels(row);

    std::vector<std::uint32_t> named = options.counts;
    if (named.empty() && row.settings.contains(own.count))
      named = {static_cast<std::uint32_t>(parse_number(row.settings.at(own.count), own.count))};
    row.requested = !named.empty();
    for (const std::uint32_t count : row.requested ? named : suites_counts(row)) {
      row.count = count;
      row.settings[own.count] = std::to_string(count);
      add_labels(row);
    }
  }

  void add_labels(RowSpec row) {
    add_variants(row);
    if (row.play) return;
    const bool has_usual_variant = holds(suite.variants_of(*row.pass), row.variant);
    for (const auto& [label, settings] : row.pass->rows.labels) {
      RowSpec labelled = row;
      labelled.label = label;
      labelled.settings = overridden(row.settings, settings);
      if (!row.pass->rows.headline) {
        add_variants(labelled);
      } else if (has_usual_variant) {
        add_caches(labelled);
      }
    }
    if (!suite.sizes.empty() || !has_usual_variant) return;
    if (row.pass->rows.weathers && !row.requested && row.count == axes.usual_count) {
      RowSpec light = row;
      light.label = "light";
      light.count = axes.usual_count / 256;
      light.settings[row.pass->rows.count] = std::to_string(*light.count);
      add_caches(light);
    }
    if (row.pass->rows.weathers && row.size == axes.sheltered_size &&
        row.format == formats_at(*row.size).front() && (row.requested || row.count == axes.usual_count)) {
      row.label = sheltered_label;
      add_caches(row);
    }
    if (!is_detailed(row)) return;
    for (const DepthBuffer& buffer : row.pass->rows.depth_buffers) {
      row.label = buffer.name();
      row.depth_buffer = buffer;
      add_caches(row);
    }
  }

  void add_variants(RowSpec row) {
    // Unless they are asked for, only these rows are also timed in place.
    const bool suites_own =
        suite.sizes.empty() && options.sweeps.empty() && !row.requested && row.label.empty();
    const bool showcase = suites_own && is_detailed(row);
    // Billboards have a line in the chart of techniques. It ends at the usual count, since they may be slow.
    const bool charted = suites_own && !row.pass->rows.technique.empty() && row.count < axes.usual_count;
    const bool also_in_place = suite.variants.empty() ? showcase : row.label.empty() || row.play;
    for (const std::string& variant : suite.variants_of(*row.pass)) {
      row.variant = variant;
      if (also_in_place || !row.in_place() || (charted && row.billboards())) add_caches(row);
    }
  }

  void add_caches(RowSpec row) {
    std::vector<Cache> usual{Cache::cold};
    if (is_detailed(row) && !row.in_place() && !row.depth_buffer) usual.push_back(Cache::hot);
    row.requested = row.requested || (row.size && !suite.sizes.empty());
    for (const Cache cache : options.caches.empty() ? usual : options.caches) {
      row.cache = cache;
      add_swept(row, is_ceiling(*row.pass) ? std::span<const Sweep>() : options.sweeps);
    }
  }

  void add_swept(const RowSpec& row, std::span<const Sweep> sweeps) {
    if (sweeps.empty()) return add(row);
    const Sweep& sweep = sweeps.front();
    const std::vector<std::string> parameters = row.reached_by(sweep.name);
    if (parameters.empty()) return add_swept(row, sweeps.subspan(1));
    for (const std::string& value : sweep.values)
      add_swept(row.at(sweep.name, parameters, value), sweeps.subspan(1));
  }

  void add(const RowSpec& row) {
    const std::string name = row.name();
    const bool swept = !row.sweep.empty();
    if ((swept && options.selects && !options.selects(name)) || !names.insert(name).second) return;
    if (swept && ++swept_rows > most_swept_rows) {
      throw InputError(fmt::format(
          "--sweep makes more than the limit of {} rows: give fewer values, or select fewer with --filter",
          most_swept_rows));
    }
    rows.push_back(row);
  }
};

}  // namespace

const SuiteAxes& suite_axes(Suite suite) {
  static const SuiteAxes quick{.sizes{{320, 180}, {640, 360}},
                               .detailed_sizes{{320, 180}},
                               .detailed_formats{Format::rgba16f, Format::rgba8},
                               .sweep_size{320, 180},
                               .usual_count = 1U << 14,
                               .particle_counts{1U << 12, 1U << 14, 1U << 16},
                               .player_counts{1, 1U << 10},
                               .sheltered_size{640, 360}};
  static const SuiteAxes full{.sizes{{1280, 720}, {1920, 1080}, {2560, 1440}, {3840, 2160}, {7680, 4320}},
                              .detailed_sizes{{1920, 1080}, {3840, 2160}},
                              .detailed_formats{Format::rgba16f, Format::rgba8, Format::r11g11b10},
                              .sweep_size{3840, 2160},
                              .usual_count = 1U << 20,
                              .particle_counts{1U << 14, 1U << 16, 1U << 18, 1U << 20, 1U << 22, 1U << 24},
                              .player_counts{1, 1U << 4, 1U << 8, 1U << 12, 1U << 16, 1U << 20},
                              .sheltered_size{2560, 1440}};
  return suite == Suite::quick ? quick : full;
}

std::string Play::part_left_out() const {
  constexpr double rounding = 1e-6;
  constexpr double shortest_seconds = 1.0 / 30;  // of a part that a game would show
  constexpr double young_splash_seconds = 1;
  const auto first_frame = [&](double time) { return std::ceil(std::max(time - rounding, 0.0) * fps); };
  const std::vector<TimelineEntry> ordered = in_time_order(entries);
  if (!ordered.empty() && first_frame(ordered.back().time) >= frames) {
    return fmt::format("--frames {} ends before its last entry: give --frames {} or more", frames,
                       first_frame(ordered.back().time) + 1);
  }
  for (std::size_t i = 0; i < ordered.size(); ++i) {
    const double start = ordered[i].time;
    double end = i + 1 < ordered.size() ? ordered[i + 1].time : HUGE_VAL;
    if (end - start < shortest_seconds) continue;
    if (ordered[i].applied_to({}).hit) end = std::min(end, start + young_splash_seconds);
    if (first_frame(start) >= first_frame(end))
      return fmt::format("no frame falls from {:g} to {:g} s: give a higher --fps", start, end);
  }
  return {};
}

std::string to_string(Cache cache) { return cache == Cache::cold ? "cold" : "hot"; }

std::string RowSpec::name() const {
  std::vector<std::string> parts{pass->name, variant};
  if (size) parts.insert(parts.end(), {rainbench::to_string(*size), rainbench::to_string(format)});
  if (count && !count_is_swept) parts.push_back(std::to_string(*count));
  if (!label.empty()) parts.push_back(label);
  parts.push_back(to_string(cache));
  for (const auto& [given, value] : sweep) parts.push_back(fmt::format("{}={}", given, value));
  return join(parts, "/");
}

std::vector<std::string> RowSpec::reached_by(const std::string& given) const {
  const auto fixed = pass->rows.labels.find(label);
  std::vector<std::string> parameters;
  for (const auto& [parameter, unused] : settings_for(*pass, {{given, ""}})) {
    if (fixed == pass->rows.labels.end() || !fixed->second.contains(parameter))
      parameters.push_back(parameter);
  }
  return parameters;
}

RowSpec RowSpec::at(const std::string& given, const std::vector<std::string>& parameters,
                    const std::string& value) const {
  RowSpec row = *this;
  row.sweep.emplace_back(given, value);
  row.requested = true;
  for (const std::string& parameter : parameters) row.settings[parameter] = swept_setting(value);
  if (holds(parameters, pass->rows.count)) {
    // The pass refuses a count that this would change.
    row.count = static_cast<std::uint32_t>(std::clamp<double>(parse_number(value, given), 0, UINT32_MAX));
    row.count_is_swept = true;
  }
  return row;
}

std::string swept_setting(std::string value) {
  std::ranges::replace(value, ':', ',');
  return value;
}

bool RowSpec::same_job(const RowSpec& other) const {
  return pass == other.pass && size == other.size && format == other.format && settings == other.settings &&
         depth_buffer == other.depth_buffer && sheltered() == other.sheltered() &&
         billboards() == other.billboards();
}

std::vector<RowSpec> plan_rows(const Options& options, const std::vector<Pass>& passes) {
  return RowPlanner{options}.plan(passes);
}

std::vector<std::string> row_names(const Options& options) {
  return mapped(plan_rows(options), &RowSpec::name);
}

std::vector<RowSpec> with_ceilings(Options options, const std::vector<RowSpec>& selected) {
  std::set<std::string> wanted;
  for (const RowSpec& row : selected) {
    wanted.insert(row.name());
    if (is_ceiling(*row.pass)) continue;
    if (row.pass->implements != nullptr) {
      RowSpec ours = row;
      ours.pass = row.pass->implements;
      ours.variant = usual_variant;
      wanted.insert(ours.name());
    }
    if (row.explain) {
      for (const Pass* rate : {&read_ceiling(), &write_ceiling()})
        wanted.insert(RowSpec{.pass = rate}.name());
      for (const Pass* rate : {&dispatch_ceiling(), &arithmetic_ceiling(), &sampling_ceiling()})
        wanted.insert(RowSpec{.pass = rate, .cache = Cache::hot}.name());
    }
    if (row.size) {
      wanted.insert(row.its_copy().name());
    } else if (row.cache == Cache::cold) {
      wanted.insert({RowSpec{.pass = &read_ceiling()}.name(), RowSpec{.pass = &write_ceiling()}.name()});
    }
  }
  options.selects = [&](const std::string& name) { return wanted.contains(name); };
  std::vector<RowSpec> rows = plan_rows(options);
  std::erase_if(rows, [&](const RowSpec& row) { return !wanted.contains(row.name()); });
  return rows;
}

}  // namespace rainbench::bench
