#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "conformance/case.h"
#include "conformance/inputs.h"
#include "conformance/lowered_limits.h"
#include "reference/params/formats.h"

namespace rainbench::conformance {

// A texel of each size. They do for what depends on no more of a format than that, such as the edges of
// tiles.
inline std::vector<Format> both_texel_sizes() { return {Format::rgba16f, Format::rgba8}; }

using Adjust = std::function<void(Job&, Dice&)>;

// A job as data. It becomes a case against the reference for each variant and format:
// PASS/VARIANT/SIZE/FORMAT/LABEL for an image, and PASS/VARIANT/LABEL for a table.
struct Scenario {
  std::string label;
  std::string settings;  // "wetness=0.5 edge=0.002"
  Extent size{131, 97};
  Content content = Content::noise;
  std::vector<Format> formats{Format::rgba16f};
  Suite suite = Suite::quick;  // the smallest that has it
  Adjust adjust;
  Lower lower_limits;
  std::vector<std::string> later;  // the settings of further frames, which the same kernel draws
  bool requested = false;          // the user's own job
  bool random = false;             // its size and everything else come from the seed
  bool large = false;              // so it is judged by cross_check()
  bool aims_at_tuned = false;      // so only the full suite runs the other variants
  // Of a job that is too costly to judge whole. Only the variant `tuned` runs it.
  std::optional<std::uint32_t> judged_rows;
  bool long_loops = false;  // so a device that ends them skips it

  // Each gives the same scenario but for one member.
  [[nodiscard]] Scenario at(Extent other) const { return but(&Scenario::size, other); }
  [[nodiscard]] Scenario of(Content other) const { return but(&Scenario::content, other); }
  [[nodiscard]] Scenario in(const std::vector<Format>& others) const {
    return but(&Scenario::formats, others);
  }
  [[nodiscard]] Scenario full_only() const { return but(&Scenario::suite, Suite::full); }
  [[nodiscard]] Scenario with(const Adjust& change) const { return but(&Scenario::adjust, change); }
  [[nodiscard]] Scenario under(const Lower& lower) const { return but(&Scenario::lower_limits, lower); }
  [[nodiscard]] Scenario then(const Words& frames) const { return but(&Scenario::later, frames); }
  [[nodiscard]] Scenario judged_on(std::uint32_t rows) const { return but(&Scenario::judged_rows, rows); }
  [[nodiscard]] Scenario but(auto member, const auto& value) const {
    Scenario other = *this;
    other.*member = value;
    return other;
  }
};
using Scenarios = std::vector<Scenario>;

// Those that a user's own pass can take, changed as it needs. All of them for one of ours.
Scenarios suited_to(const Pass& pass, Scenarios list);

// With nothing that hides the rain.
inline Scenario in_the_open(const std::string& label, const std::string& settings, Extent size) {
  return {label, settings, size, Content::open};
}

inline Adjust stored_in(const DepthBuffer& buffer) {
  return [buffer](Job& job, Dice&) { job.depth_buffer = buffer; };
}

// What any pass gets from its description alone.
Scenarios generic_scenarios(const Pass& pass, const SuiteOptions& options, const Sources& sources);

// Whether the pass can be judged on colours up to the largest half float.
bool takes_extreme_frames(const Pass& pass);

// Real sizes and counts.
Scenarios real_scale_scenarios(const Pass& pass);

// Empty for a pass that reads no shelter.
Scenarios shelter_scenarios(const Pass& pass);

// The corners of particular passes. Each is empty for a pass that it does not know.
Scenarios screen_scenarios(std::string_view pass);
Scenarios particle_scenarios(std::string_view pass);
Scenarios engine_view_scenarios(std::string_view pass);
Scenarios wetness_scenarios(std::string_view pass);
Scenarios boundary_scenarios(std::string_view pass);
Scenarios field_limit_scenarios(std::string_view pass);
Scenarios remainder_scenarios(std::string_view pass);

// The least frames beyond `least` that leave 1, 2, all but one and all of the pixels of the shader's last
// tile, both across and down.
std::vector<Extent> remainder_sizes(std::string_view shader, Extent least = {});

// How random settings are drawn. A parameter that multiplies the cost always gets a value.
struct Drawing {
  double chance;  // that any other does
  double (*number)(const Parameter& parameter, double usual, Dice& dice);
};

// Either the parameters of an engine's view, or all the others.
Settings draw_settings(const Pass& pass, Dice& dice, const Drawing& drawing, bool of_engine_view = false);

// At a distance of any magnitude from the usual value: a uniform draw from a range like 0 to 3600 s would
// hardly ever land where the effect shows.
double draw_around(const Parameter& parameter, double usual, Dice& dice);

double value_of(std::string_view name, const std::vector<Parameter>& parameters);

// Parameters from the pass's ranges and inputs of noise: cheap, accepted, and with something to see.
Job random_job(const Pass& pass, Format format, Dice& dice, std::optional<InputsRead> inputs = {});

// Draws the job in the corner of images that are larger by `margin`, and expects the rest to stay unwritten.
std::vector<Output> run_in_corner(Trial& trial, const Pass& pass, const std::string& variant, const Job& job,
                                  Extent margin);

void add_reference_cases(Cases& cases, const SuiteOptions& options, const Sources& sources);
void add_smaller_frame_cases(Cases& cases, const SuiteOptions& options);

}  // namespace rainbench::conformance
