#include "bench/timing/frame_timer.h"

#include <fmt/core.h>

#include <algorithm>

#include "bench/timing/sampler.h"
#include "kernels/headless/pacer.h"

namespace rainbench::bench {
namespace {

constexpr double gpu_batch_us = 1500;
// The host's clock also counts the submission, which only a long batch makes small.
constexpr double host_batch_us = 20000;

double microseconds_for(const std::function<void()>& work) {
  const double start = steady_seconds();
  work();
  return (steady_seconds() - start) * 1e6;
}

}  // namespace

FrameTimer::FrameTimer(gpu::Headless& gpu, Prepared& kernel, std::size_t sets,
                       std::optional<std::string> clock_fault)
    : gpu_(&gpu), kernel_(&kernel), clock_fault_(std::move(clock_fault)), plan_{.sets = sets} {
  // Memory may get its pages only when it is first written.
  kernel.poison();
  compile_and_list_shaders();
  record_batches(estimate_frame());
}

FrameTimer::FrameTimer(const FrameTimer& model, Prepared& kernel)
    : gpu_(model.gpu_),
      kernel_(&kernel),
      clock_fault_(model.clock_fault_),
      shaders_(model.shaders_),
      dispatches_(model.dispatches_),
      plan_{.sets = model.plan_.sets} {
  record_batches(model.frame_us_);
  // Every set is to be written before it is timed. The first sample, which is dropped, writes the last of
  // them.
  for (; next_ + 1 < plan_.batches_for_all_sets(); ++next_) gpu_->run(ring_[next_].commands);
}

void FrameTimer::compile_and_list_shaders() {
  constexpr double hopeless_seconds = 2;
  constexpr double longest_frame_seconds = 0.5 * gpu::longest_submission_seconds;
  double seconds = gpu_->run(
      [&](gpu::Recorder& recorder) {
        recorder.state().observer = [&](const gpu::Pipeline& shader) {
          ++dispatches_;
          if (std::find(shaders_.begin(), shaders_.end(), &shader) == shaders_.end())
            shaders_.push_back(&shader);
        };
        kernel_->record(recorder, 0);
      },
      hopeless_seconds);
  if (dispatches_ == 0 && kernel_->overwrites_input())
    throw gpu::Unsupported("it changes nothing, so in place it records no command to time");
  if (!gpu_->bytes_per_second() || seconds <= longest_frame_seconds) return;
  // Some drivers compile in the first dispatch.
  seconds = gpu_->run([&](gpu::Recorder& recorder) { kernel_->record(recorder, 0); }, hopeless_seconds);
  if (seconds > longest_frame_seconds) {
    throw gpu::Unsupported(
        fmt::format("a frame takes about {:.0f} ms, which is too long for one submission", 1e3 * seconds));
  }
}

BatchPlan FrameTimer::allowed(const BatchPlan& plan) const {
  return kernel_->overwrites_input() ? each_set_once(plan) : plan;
}

double FrameTimer::pilot(std::size_t repeats) {
  const BatchPlan plan = allowed({.sets = plan_.sets, .repeats = repeats});
  const TimedBatch batch = record(plan, 0);
  const auto time_batch = [&] {
    const Reading reading = run(batch);
    return clock_fault_ || fault_in(reading) ? reading.wall_us : reading.device_us;
  };
  // One hiccup here would leave the row with batches that are too short.
  double time_us = time_batch();
  if (time_us < host_batch_us) time_us = std::min(time_us, time_batch());
  return time_us / static_cast<double>(plan.repeats);
}

double FrameTimer::batch_us() const { return clock_fault_ ? host_batch_us : gpu_batch_us; }

double FrameTimer::estimate_frame() {
  // One frame alone is timed with its launch, so a short one gets a second, longer pilot.
  const double alone_us = pilot(1);
  return alone_us < batch_us() ? pilot(plan_batches(1, alone_us, batch_us() / 4, false).repeats) : alone_us;
}

void FrameTimer::record_batches(double frame_us, bool for_cpu) {
  const bool lead_in = !clock_fault_ && !gpu_->info().software();
  frame_us_ = frame_us;
  plan_ = allowed(plan_batches(plan_.sets, frame_us, for_cpu ? gpu_batch_us : batch_us(), lead_in));
  ring_.clear();
  next_ = 0;
  for (std::size_t index = 0; index < plan_.batches; ++index) ring_.push_back(record(plan_, index));
}

FrameTimer::TimedBatch FrameTimer::record(const BatchPlan& plan, std::size_t index) {
  std::optional<gpu::Timestamps> timestamps;
  if (!clock_fault_) timestamps.emplace(gpu_->device(), 2);
  gpu::Batch commands = gpu_->record([&](gpu::Recorder& recorder) {
    if (timestamps) timestamps->reset(recorder);
    for (std::size_t step = 0; step < plan.length(); ++step) {
      if (timestamps && step == plan.lead_in) timestamps->mark(recorder);
      recording_us_.push_back(microseconds_for([&] { kernel_->record(recorder, plan.set_at(index, step)); }));
    }
    if (timestamps) timestamps->mark(recorder);
  });
  return {std::move(timestamps), std::move(commands)};
}

Reading FrameTimer::run(const TimedBatch& batch) {
  kernel_->rewind();
  const double wall_us = microseconds_for([&] { gpu_->run(batch.commands); });
  return {batch.timestamps ? batch.timestamps->intervals_ns().front() / 1000 : 0, wall_us};
}

double FrameTimer::sample() {
  const Reading reading = run(ring_[next_]);
  next_ = (next_ + 1) % ring_.size();
  if (clock_fault_) return reading.wall_us / static_cast<double>(plan_.length());
  std::optional<std::string> fault = fault_in(reading);
  if (!fault) return reading.device_us / static_cast<double>(plan_.repeats);
  use_host_clock(std::move(*fault));
  return sample();
}

void FrameTimer::use_host_clock(std::string fault) {
  clock_fault_ = std::move(fault);
  record_batches(estimate_frame());
}

double FrameTimer::sample_cpu() {
  kernel_->rewind();
  const double start_us = process_cpu_us();
  gpu_->run(ring_[next_].commands);
  next_ = (next_ + 1) % ring_.size();
  return (process_cpu_us() - start_us) / static_cast<double>(plan_.length());
}

std::vector<std::size_t> FrameTimer::run_on_poison() {
  kernel_->poison();
  gpu_->run(ring_[next_].commands);
  const std::size_t first = plan_.set_at(next_, plan_.lead_in);
  const std::size_t last = plan_.set_at(next_, plan_.length() - 1);
  next_ = (next_ + 1) % ring_.size();
  if (first == last) return {last};
  return {first, last};
}

std::vector<reports::Stage> FrameTimer::stages(double frame_us) {
  if (shaders_.size() == 1) return {{shaders_[0]->name(), frame_us, shaders_[0]->statistics()}};
  if (shaders_.empty() || clock_fault_) return {};

  constexpr double stage_batch_us = 10000;
  const std::size_t wanted =
      std::min<std::size_t>(plan_batches(1, frame_us, stage_batch_us, false).repeats, 31);
  const std::size_t frames = allowed({plan_.sets, plan_.lead_in, wanted}).repeats;
  gpu::Timestamps timestamps(gpu_->device(), static_cast<std::uint32_t>(frames * dispatches_ + 1));
  std::vector<std::pair<const gpu::Pipeline*, std::size_t>> marked;  // with their frames
  const gpu::Batch batch = gpu_->record([&](gpu::Recorder& recorder) {
    timestamps.reset(recorder);
    for (std::size_t step = 0; step < plan_.lead_in; ++step)
      kernel_->record(recorder, plan_.set_at(next_, step));
    timestamps.mark(recorder);
    for (std::size_t frame = 0; frame < frames; ++frame) {
      recorder.state().observer = [&, frame](const gpu::Pipeline& shader) {
        timestamps.mark(recorder);
        marked.emplace_back(&shader, frame);
      };
      kernel_->record(recorder, plan_.set_at(next_, plan_.lead_in + frame));
    }
  });

  kernel_->rewind();
  gpu_->run(batch);
  const std::vector<double> intervals_ns = timestamps.intervals_ns();
  std::vector<reports::Stage> result;
  for (const gpu::Pipeline* shader : shaders_) {
    std::vector<double> times(frames);
    for (std::size_t mark = 0; mark < marked.size(); ++mark) {
      if (marked[mark].first == shader) times[marked[mark].second] += intervals_ns[mark] / 1000;
    }
    result.push_back({shader->name(), median(times), shader->statistics()});
  }
  return result;
}

double FrameTimer::host_time() {
  // A batch's first frames are slow to record, and in place it has few others. This one is never submitted.
  constexpr std::size_t enough_frames = 64;
  if (kernel_->overwrites_input()) record({.sets = plan_.sets, .repeats = enough_frames}, 0);
  return median(recording_us_);
}

}  // namespace rainbench::bench
