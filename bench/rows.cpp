#include "bench/rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "bench/axes.h"
#include "bench/ceilings/ceilings.h"
#include "reference/params/names.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::bench {
namespace {

template <class Value>
bool holds(const std::vector<Value>& values, const Value& value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

class RowPlanner {
 public:
  explicit RowPlanner(const Options& options) : options_(&options), axes_(&suite_axes(options.suite.suite)) {}

  std::vector<RowSpec> plan(const std::vector<Pass>& passes) {
    add({.pass = &read_ceiling()});
    add({.pass = &write_ceiling()});
    add({.pass = &atomics_ceiling(), .cache = Cache::hot});
    add({.pass = &dispatch_ceiling(), .cache = Cache::hot});
    for (const Extent size : sizes()) {
      for (const Format format : formats_at(size)) {
        const RowSpec copy{.pass = &copy_pass(), .size = size, .format = format};
        add_caches(copy, true);
        for (const Pass& pass : passes) {
          if (pass.writes_image()) add_pass({.pass = &pass, .size = size, .format = format});
        }
      }
    }
    for (const Pass& pass : passes) {
      if (!pass.writes_image()) add_pass({.pass = &pass});
    }
    return std::move(rows_);
  }

 private:
  [[nodiscard]] const std::vector<Extent>& sizes() const {
    return options_->suite.sizes.empty() ? axes_->sizes : options_->suite.sizes;
  }

  [[nodiscard]] std::vector<Format> formats_at(Extent size) const {
    if (!options_->suite.formats.empty()) return options_->suite.formats;
    if (holds(axes_->detailed_sizes, size)) return axes_->detailed_formats;
    return {Format::rgba16f};
  }

  [[nodiscard]] std::vector<std::uint32_t> named_counts(const RowSpec& row) const {
    const auto set = row.settings.find(row.pass->rows.count);
    if (!options_->counts.empty() || set == row.settings.end()) return options_->counts;
    return {static_cast<std::uint32_t>(parse_number(set->second, set->first))};
  }

  [[nodiscard]] std::vector<std::uint32_t> swept_counts(const RowSpec& row) const {
    const bool sweeps = !row.size || (row.size == axes_->sweep_size && row.format == Format::rgba16f);
    if (!sweeps || !options_->sweeps_counts || row.pass->rows.counted == RowAxes::Counted::none) return {};
    return row.pass->rows.counted == RowAxes::Counted::players ? axes_->player_counts
                                                               : axes_->particle_counts;
  }

  void add_pass(RowSpec row) {
    const RowAxes& own = row.pass->rows;
    row.settings = settings_for(*row.pass, options_->suite.settings);
    row.settings.insert(own.defaults.begin(), own.defaults.end());
    row.sustain_seconds = options_->sustain_seconds;
    if (own.headline && options_->play) {
      row.play = options_->play;
      row.label = "timeline";
    }
    if (std::ranges::count(row.pass->parameters({}), own.count, &Parameter::name) == 0)
      return add_labels(row, true);

    std::vector<std::uint32_t> counts = named_counts(row);
    row.requested = !counts.empty();
    if (counts.empty()) counts = swept_counts(row);
    if (counts.empty()) counts = {axes_->usual_count};
    for (const std::uint32_t count : counts) {
      row.count = count;
      row.settings[own.count] = std::to_string(count);
      add_labels(row, row.requested || count == axes_->usual_count);
    }
  }

  void add_labels(const RowSpec& row, bool usual_count) {
    add_variants(row, usual_count);
    for (const auto& [label, settings] : row.pass->rows.labels) {
      RowSpec labelled = row;
      labelled.label = label;
      labelled.settings = overridden(row.settings, settings);
      add_variants(labelled, usual_count);
    }
    if (usual_count && !row.play) add_depth_buffers(row);
  }

  void add_depth_buffers(RowSpec row) {
    if (!options_->suite.sizes.empty() || !row.size || !holds(axes_->detailed_sizes, *row.size) ||
        row.format != formats_at(*row.size).front() ||
        !holds(options_->suite.variants_of(*row.pass), row.variant))
      return;
    for (const DepthBuffer& buffer : row.pass->rows.depth_buffers) {
      row.label = buffer.name();
      row.depth_buffer = buffer;
      add_caches(row, false);
    }
  }

  void add_variants(RowSpec row, bool usual_count) {
    for (const std::string& variant : options_->suite.variants_of(*row.pass)) {
      row.variant = variant;
      const bool named = !options_->suite.variants.empty();
      if (!row.in_place()) {
        add_caches(row, usual_count);
      } else if (named ? row.label.empty() || row.play : is_showcase(row)) {
        add_caches(row, false);
      }
    }
  }

  // Unless they are asked for, only these rows are also timed in place.
  [[nodiscard]] bool is_showcase(const RowSpec& row) const {
    return options_->suite.sizes.empty() && options_->sweeps.empty() && !row.requested && row.label.empty() &&
           row.size && holds(axes_->detailed_sizes, *row.size) &&
           row.format == formats_at(*row.size).front() &&
           row.count.value_or(axes_->usual_count) == axes_->usual_count;
  }

  void add_caches(RowSpec row, bool usual_count) {
    std::vector<Cache> caches = options_->caches;
    if (caches.empty()) {
      caches.push_back(Cache::cold);
      const bool detailed =
          row.size && (!options_->suite.sizes.empty() || holds(axes_->detailed_sizes, *row.size));
      if (detailed && usual_count && row.format == formats_at(*row.size).front())
        caches.push_back(Cache::hot);
    }
    for (const Cache cache : caches) {
      row.cache = cache;
      add(row);
    }
  }

  void add(RowSpec row) {
    row.requested = row.requested || (row.size && !options_->suite.sizes.empty());
    add_swept(row, is_ceiling(*row.pass) ? std::span<const Sweep>() : options_->sweeps);
  }

  void add_swept(const RowSpec& row, std::span<const Sweep> sweeps) {
    if (!sweeps.empty()) {
      const Sweep& sweep = sweeps.front();
      const std::vector<std::string> parameters = row.reached_by(sweep.name);
      if (parameters.empty()) return add_swept(row, sweeps.subspan(1));
      for (const std::string& value : sweep.values)
        add_swept(row.at(sweep.name, parameters, value), sweeps.subspan(1));
      return;
    }
    const std::string name = row.name();
    const bool swept = !row.sweep.empty();
    if ((swept && options_->selects && !options_->selects(name)) || !names_.insert(name).second) return;
    if (swept && ++swept_rows_ > most_swept_rows) {
      throw InputError(fmt::format(
          "--sweep makes more than the limit of {} rows: give fewer values, or select fewer with --filter",
          most_swept_rows));
    }
    rows_.push_back(row);
  }

  const Options* options_;
  const SuiteAxes* axes_;
  std::vector<RowSpec> rows_;
  std::set<std::string> names_;
  std::size_t swept_rows_ = 0;
};

}  // namespace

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
         depth_buffer == other.depth_buffer;
}

std::vector<RowSpec> plan_rows(const Options& options, const std::vector<Pass>& passes) {
  return RowPlanner(options).plan(passes);
}

std::vector<std::string> row_names(const Options& options) {
  std::vector<std::string> names;
  for (const RowSpec& row : plan_rows(options)) names.push_back(row.name());
  return names;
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
