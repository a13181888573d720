#pragma once

#include "passes/own/program.h"

namespace rainbench::own {

// What the numbers depend on, beside the parameters.
struct Shapes {
  Extent frame{1, 1};
  Format format = Format::rgba16f;
  Extent normals{1, 1};
  std::size_t pages = 1;
  Extent streaks{1, 1};
  std::optional<DepthBuffer> depth_buffer;  // as the job holds its depth

  static Shapes of(const Job& job);
  [[nodiscard]] Extent size_of(const ImageRole& image) const;
};

// A value that the host works out for a port, in doubles, so that its error does not grow with time.
struct Derived {
  std::string name;
  std::string meaning;
  std::vector<double> numbers;
};

// `settings` are the implemented pass's own.
std::vector<Derived> derived_values(std::string_view pass, const Settings& settings, const Shapes& shapes);
// `view`, `projection` and `view_projection`, column by column.
std::vector<Derived> camera_matrices(const Settings& camera, const Shapes& shapes);

// Those of `settings` that belong to the implemented pass.
Settings inherited_settings(const Program& program, Settings settings);

// The implemented pass's parameters and the program's own. Throws InputError as Pass::parameters does.
std::vector<Parameter> parameters_of(const Program& program, const Settings& settings);

// Throws InputError for a parameter of the program's that would hide another name.
void check_parameter_names(const Program& program);

// Gives it `time` and, if it has particles, the camera's, unless it has parameters of those names.
void add_usual_parameters(Program& program);
// Whether its picture may depend on that.
bool reads_clock(const Program& program);
// Its `time` under these settings, unless its manifest makes that other than one real number.
std::optional<Parameter> plain_time(const Program& program, const Settings& settings);
// The settings of a later frame of a sequence.
Settings at_frame(const Program& program, Settings start, std::uint32_t frame, double fps);
// Which frame of a sequence these are for; none outside one.
std::optional<std::uint32_t> frame_played(const Settings& settings);
// The settings of a frame that ran so many before the one that is shown.
Settings earlier(const Program& program, Settings shown, std::uint32_t frames);
// Those of its own that its reference has too.
Settings settings_of_reference(const Program& program, const Settings& settings);

// Every name that `values` may use, with its numbers for one job.
class KnownValues {
 public:
  KnownValues(const Program& program, const Settings& settings, const Shapes& shapes);

  [[nodiscard]] std::vector<std::string> names() const;
  // Throws InputError that names the key whose value does not fit its member.
  [[nodiscard]] std::vector<std::byte> fill(const FilledBlock& block, const Step& step) const;

  // Both throw InputError for what is no count, or is past its limit.
  [[nodiscard]] std::uint32_t count_of(const Count& count) const;
  [[nodiscard]] std::uint64_t bytes_of(const BufferEntry& buffer) const;

 private:
  [[nodiscard]] std::vector<double> numbers_of(const Term& term, const Step& step) const;

  const Program* program_;
  Format format_;
  std::map<std::string, std::vector<double>> numbers_;
  std::set<std::string> matrices_;
};

}  // namespace rainbench::own
