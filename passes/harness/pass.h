#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "passes/harness/bar.h"
#include "passes/harness/job.h"
#include "reference/output.h"

namespace rainbench {

namespace gpu {
class Headless;
class Recorder;
}  // namespace gpu

namespace own {
struct Program;
}

// A kernel with its inputs on the device, in one or more sets of buffers that hold the same job.
class Prepared {
 public:
  virtual ~Prepared() = default;

  // Records one whole frame's work on a set, and does the host's share of it.
  virtual void record(gpu::Recorder& recorder, std::size_t set) = 0;

  // Later frames take these parameters, as in a game. Throws std::logic_error where they are fixed.
  virtual void change(const Settings& /*settings*/) { throw std::logic_error("its parameters are fixed"); }
  // Fills all that a frame must write, in every set, with values that no correct kernel leaves.
  virtual void poison() = 0;

  // Puts back the input of every set in turn, where a frame overwrites it. poison() does that too.
  virtual void rewind() {}
  [[nodiscard]] virtual bool overwrites_input() const { return false; }

  // One output for each stage that is judged, in the order of Pass::reference.
  virtual std::vector<Output> read(std::size_t set, RowSample sample) = 0;

  // Each split or fallback that the runs so far needed, as a short phrase.
  virtual std::vector<std::string> notes() { return {}; }

  // What the host sends to the device for each frame, push constants aside.
  [[nodiscard]] virtual std::uint64_t uploaded_bytes() const { return 0; }

  // The device memory that it holds only so that rewind() can.
  [[nodiscard]] virtual std::uint64_t saved_bytes() const { return 0; }
  // Another kernel for the same job, if this one can make it faster than Pass::prepare does.
  [[nodiscard]] virtual std::unique_ptr<Prepared> twin(const Job& /*job*/, std::size_t /*sets*/) const {
    return nullptr;
  }
};

struct Workload {
  std::uint64_t bytes_read = 0;  // the least that any kernel must move for one frame
  std::uint64_t bytes_written = 0;
  std::uint64_t set_bytes = 0;  // of one set of buffers
  std::uint64_t items = 0;
  std::string item_name;  // "pixels", "particles", "values"
  // Of those read, and of those written, the bytes that work in place may leave alone.
  std::uint64_t bytes_in_place = 0;
};

// When a user's pass with a clock is looked at again, in seconds.
inline constexpr const char* later_time = "7.3";

struct InputsRead {
  bool frame = false;
  bool depth = false;
  bool pages = false;
  bool streaks = false;
  bool timeline = false;
  bool clock = false;  // its parameter `time`, which --frames drives
  bool shelter = false;
};

struct ReferenceRequest {
  Precision precision;
  RowSample sample;
  // For a chain, what Prepared::read gave: each stage then starts from the kernel's own stage before.
  // A chain's read holds all rows of every stage but the last.
  const std::vector<Output>* actual = nullptr;
  TakeBand take_band;  // which a chain ignores
};

// One way to compute a pass. Users know it as a variant.
struct Implementation {
  std::string name;
  // Throws gpu::Unsupported if the job does not fit the device.
  std::function<std::unique_ptr<Prepared>(gpu::Headless&, const Job&, std::size_t sets)> prepare;
};

// The one that is drawn and budgeted with.
inline constexpr const char* usual_variant = "tuned";

// The tuned kernels, changing the frame where it lies.
inline constexpr const char* in_place_variant = "in-place";

// Quads that are blended onto the frame where it lies, as most engines draw particles.
inline constexpr const char* billboards_variant = "billboards";

// The only one of a user's own pass.
inline constexpr const char* own_variant = "own";

using PrepareVariant =
    std::function<std::unique_ptr<Prepared>(gpu::Headless&, const Job&, Variant, std::size_t sets)>;

// The two of a kernel class that takes a Variant.
std::vector<Implementation> plain_and_tuned(const PrepareVariant& prepare);

// For that, of a class whose constructor takes the same arguments.
template <class Kind>
std::unique_ptr<Prepared> prepare_as(gpu::Headless& gpu, const Job& job, Variant variant, std::size_t sets) {
  return std::make_unique<Kind>(gpu, job, variant, sets);
}

// Those two, and the tuned kernel on a job that is `in_place`.
std::vector<Implementation> plain_tuned_and_in_place(const PrepareVariant& prepare);

// A pass's benchmark rows, beyond each size, format and cache mode.
struct RowAxes {
  enum class Counted { none, particles, players };

  std::string count = "count";             // the parameter that --count sets, if the pass has it
  Counted counted = Counted::particles;    // whose usual counts are measured
  Settings defaults;                       // which the user's settings replace
  std::map<std::string, Settings> labels;  // further rows
  std::string technique;                   // its name among the rival ways to draw rain
  bool headline = false;                   // it is all the rain together
  std::vector<DepthBuffer> depth_buffers;  // further rows, at the suite's own detailed sizes
  bool weathers = false;       // it has further rows in light rain, and under the street's shelter
  bool changes_frame = false;  // where it lies, in every variant
};

// A stateless description. Every command works from it alone.
struct Pass {
  std::string name;
  std::string summary;
  InputsRead reads;          // a pass that reads a frame writes images; the others write tables
  bool chained = false;      // its reference depends on ReferenceRequest::actual
  bool has_scratch = false;  // its kernel holds images or lists besides the frames
  RowAxes rows;
  std::vector<Implementation> implementations;
  std::vector<std::string> shaders;  // of all variants, without ".spv"

  // Every parameter with its value under these settings. Throws InputError for an unknown name or bad value.
  std::function<std::vector<Parameter>(const Settings&)> parameters;

  // Reads only the settings and the frame's size, so it can refuse a job (InputError) before any allocation.
  std::function<Workload(const Settings&, Extent, Format)> workload;

  // The particles that it draws under these settings. Empty for a pass that draws none.
  std::function<ParticleParams(const Settings&)> particles;

  // What each judged stage must hold.
  std::function<std::vector<Expected>(const Job&, const ReferenceRequest&)> reference;

  // The index of the stage that `render` writes and `check` judges.
  std::function<std::size_t(const Settings&)> shown_stage = [](const Settings&) { return 0; };

  // For a user's pass: the settings of a later frame of a sequence.
  std::function<Settings(const Settings& start, std::uint32_t frame, double fps)> at_frame;
  std::vector<std::string> followed;  // its parameters that take the values of a timeline's rain
  // If it does not, a gate and `compare` take a stage that does, as far as any can.
  bool repeats_exactly = true;
  std::optional<std::size_t> compared_stage;
  // Tables only: all rows of the output as CSV, and back. The second throws InputError.
  std::function<std::string(const Job&, const Output&)> to_csv;
  std::function<Output(const Job&, const std::string&)> from_csv;

  // Of a user's own pass.
  bool is_own = false;
  std::shared_ptr<const own::Program> program;
  const Pass* implements = nullptr;
  bool has_plain_clock = false;  // it implements none of ours, and reads a `time` that is one number
  Bar bar;

  [[nodiscard]] std::vector<std::string> variants() const;
  // Whose parameters have ranges, and whose scenarios it takes.
  [[nodiscard]] const Pass& model() const { return implements != nullptr ? *implements : *this; }
  [[nodiscard]] std::string usual() const { return is_own ? own_variant : usual_variant; }
  // By the implementation of that name. Throws InputError if there is none.
  std::unique_ptr<Prepared> prepare(gpu::Headless& gpu, const Job& job, std::string_view variant,
                                    std::size_t sets) const;
  [[nodiscard]] std::size_t pictured_stage(const Settings& settings) const {
    return compared_stage.value_or(shown_stage(settings));
  }
  [[nodiscard]] bool writes_image() const { return reads.frame; }
};

// The pass as it is judged when someone else computes it. With `our_blur`, its soft copies come from our
// kernel.
Pass as_port(Pass pass, const Bar& bar, bool our_blur = false);

// blur, lens, wetness, splash, positions, rain, snow, sheets, emitter, frame; then the user's own.
const std::vector<Pass>& all_passes();

std::vector<std::string> all_variants();

// Replaces the user's own. Throws InputError for a name that is taken.
void set_own_passes(std::vector<Pass> passes);

// Throws InputError with the nearest name.
const Pass& find_pass(std::string_view name);

// The fastest copy of a frame: the unit that other passes are measured in. It is not among all_passes().
const Pass& copy_pass();

// For a pass that may only copy, as the dry lens does.
std::vector<std::string> with_copy_shaders(std::vector<std::string> shaders);

}  // namespace rainbench
