#include "passes/own/run/prepare.h"

#include <cmath>

#include "passes/harness/transfer.h"
#include "passes/harness/verify.h"
#include "passes/own/run/steps.h"

namespace rainbench::own {
namespace {

using Chosen = ProgramSteps::Chosen;

// Why a program is run: to be judged itself, or to help judge another run.
enum class Purpose { judged, summed, reference };

class PreparedProgram : public Prepared {
 public:
  PreparedProgram(gpu::Headless& gpu, const Program& program, Job job, std::size_t sets,
                  Purpose purpose = Purpose::judged)
      : gpu_(&gpu),
        program_(&program),
        job_(std::move(job)),
        sets_(sets),
        purpose_(purpose),
        indirect_(program.any_step([](const Step& step) { return step.entry.indirect.has_value(); })) {
    steps_.emplace(gpu, program, job_, sets, purpose == Purpose::summed);
    settle();
  }

  void record(gpu::Recorder& recorder, std::size_t set) override { steps_->record_frame(recorder, set); }

  void change(const Settings& settings) override {
    const std::optional<std::uint32_t> before = frame_played(job_.settings), now = frame_played(settings);
    job_.settings = settings;
    const bool resized = buffer_layouts(*program_, KnownValues(*program_, settings, Shapes::of(job_))) !=
                         steps_->buffers.layouts();
    if (resized) steps_.emplace(*gpu_, *program_, job_, sets_, purpose_ == Purpose::summed);
    if (resized || !before || !now || (program_->has_state() && *now != *before + 1)) return settle();
    rewind();
    if (program_->has_state()) steps_->run_checked(Chosen::lasting);
    stand_by();
  }

  void poison() override {
    gpu_->run([&](gpu::Recorder& recorder) {
      steps_->images.poison(recorder);
      steps_->buffers.poison(recorder);
    });
    rewind();
  }

  void rewind() override {
    restore_state();
    steps_->images.rewind();
  }

  // With one set, a batch goes on from frame to frame as a game does, since one frame alone is timed with its
  // launch. Indirect arguments are known to be sound only for the first.
  [[nodiscard]] bool overwrites_input() const override {
    return changes_its_start() && (sets_ > 1 || indirect_);
  }

  [[nodiscard]] std::uint64_t saved_bytes() const override {
    return steps_->buffers.saved_bytes() + steps_->images.saved_bytes();
  }

  std::vector<Output> read(std::size_t set, RowSample sample) override {
    if (changes_its_start() && !overwrites_input()) {
      poison();
      run_frame(set);
    }
    steps_->buffers.check_guards(set);
    std::vector<Output> outputs;
    if (program_->outputs.empty()) outputs.push_back(read_positions(set, sample));
    const bool by_ours = program_->implements != nullptr && purpose_ == Purpose::judged;
    for (const std::string& name : program_->outputs)
      outputs.push_back(read_image(*gpu_, name, steps_->images.image(name, set), job_.format,
                                   by_ours ? sample : RowSample{}));
    if (by_ours) return outputs;
    gpu_->run([&](gpu::Recorder& recorder) { steps_->images.zero(recorder, set); });
    restore_state();
    steps_->images.rewind(set);  // the others may yet be read
    run_frame(set);
    outputs.push_back(read_image(*gpu_, second_run, steps_->images.image("output", set), job_.format, {}));
    if (purpose_ == Purpose::judged && program_->is_unordered()) add_summed_runs(outputs);
    if (purpose_ == Purpose::judged && program_->reference) add_reference_runs(outputs);
    return outputs;
  }

 private:
  [[nodiscard]] bool changes_its_start() const { return program_->has_state() || program_->works_in_place(); }
  void restore_state() {
    if (!program_->has_state()) return;
    gpu_->run([&](gpu::Recorder& recorder) {
      steps_->buffers.restore(recorder);
      steps_->images.restore(recorder);
    });
  }
  void run_frame(std::size_t set) {
    gpu_->run([&](gpu::Recorder& recorder) { record(recorder, set); });
  }

  // Runs the set-up, and all the frames before the one that is shown.
  void settle() {
    const std::uint32_t frames =
        program_->has_state() ? program_->warm_up + frame_played(job_.settings).value_or(0) : 0;
    if (program_->has_particles || program_->has_state() || program_->steps.front().entry.is_setup) {
      gpu_->run([&](gpu::Recorder& recorder) {
        steps_->buffers.start(recorder);
        steps_->images.start(recorder);
      });
      steps_->set_values(earlier(*program_, job_.settings, frames));
      steps_->run_checked(Chosen::setup);
    }
    for (std::uint32_t back = frames; back > 0; --back) {
      steps_->images.rewind();
      steps_->set_values(earlier(*program_, job_.settings, back));
      steps_->run_checked(Chosen::lasting);
    }
    stand_by();
  }

  // Makes the state of the first set that from which every set draws the job's frame.
  void stand_by() {
    steps_->set_values(job_.settings);
    steps_->buffers.check_guards(0);
    gpu_->run([&](gpu::Recorder& recorder) {
      steps_->buffers.save(recorder);
      steps_->images.save(recorder);
    });
    steps_->images.rewind();
    if (!indirect_) return;
    steps_->run_checked(Chosen::frame);
    rewind();
  }

  [[nodiscard]] Output read_positions(std::size_t set, RowSample sample) const {
    const KnownValues known(*program_, job_.settings, {});
    const std::uint32_t count = known.count_of({1, {"count"}});
    Output output = Output::blank("positions", {known.count_of({1, {"regions"}}), count}, 3, sample);
    read_columns(*gpu_, steps_->buffers.buffer("positions", set), {0, count, count}, output);
    return output;
  }

  // The programs of these two are made only now, so that a row counts none of their memory.
  void add_summed_runs(std::vector<Output>& outputs) const {
    Job job = job_;
    job.format = Format::rgba16f;
    job.pool.reset();
    PreparedProgram summed(*gpu_, *program_, job, 1, Purpose::summed);
    for (Output& output : run_kernel(*gpu_, summed).outputs) {
      for (float& value : output.values)
        value = std::isinf(value) ? std::copysign(1.0F, value) : value / (1 + std::abs(value));
      outputs.emplace_back(std::move(output)).name = summed_run;
    }
  }

  void add_reference_runs(std::vector<Output>& outputs) const {
    Job job = job_;
    job.settings = settings_of_reference(*program_, job_.settings);
    PreparedProgram reference(*gpu_, *program_->reference, job, 1, Purpose::reference);
    for (Output& output : run_kernel(*gpu_, reference).outputs)
      outputs.emplace_back(std::move(output)).name = reference_run;
  }

  gpu::Headless* gpu_;
  const Program* program_;
  Job job_;
  std::size_t sets_;
  Purpose purpose_;
  bool indirect_;
  std::optional<ProgramSteps> steps_;
};

}  // namespace

std::unique_ptr<Prepared> prepare_program(gpu::Headless& gpu, const Program& program, const Job& job,
                                          std::size_t sets) {
  return std::make_unique<PreparedProgram>(gpu, program, job, sets);
}

}  // namespace rainbench::own
