#include "bench/row_runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "bench/budget/over_time.h"
#include "bench/ceilings/ceilings.h"
#include "bench/empty_sky.h"
#include "bench/explain/explain.h"
#include "bench/timing/placements.h"
#include "passes/harness/filler.h"
#include "passes/inputs/sequence.h"
#include "reference/image/builtin.h"
#include "reference/params/names.h"
#include "support/digest.h"
#include "support/error.h"

namespace rainbench::bench {
namespace {

constexpr std::uint32_t checked_moments = 4;

reports::Role role_of(const Pass& pass) {
  if (&pass == &copy_pass()) return reports::Role::unit;
  if (is_ceiling(pass)) return reports::Role::ceiling;
  return pass.rows.headline ? reports::Role::headline : reports::Role::effect;
}

reports::BenchmarkRow describe_row(const RowSpec& spec, const Settings& settings, const Workload& workload) {
  reports::BenchmarkRow row;
  row.name = spec.name();
  row.pass = spec.pass->name;
  row.variant = spec.variant;
  row.role = role_of(*spec.pass);
  row.method = timing_method;
  if (spec.size) {
    row.width = spec.size->width;
    row.height = spec.size->height;
    row.format = rainbench::to_string(spec.format);
  }
  row.count = spec.count.value_or(0);
  row.cache = to_string(spec.cache);
  row.label = spec.label;
  row.sweep = {spec.sweep.begin(), spec.sweep.end()};
  row.technique = spec.pass->rows.technique;
  if (spec.billboards() && !row.technique.empty()) row.technique = spec.variant;
  const std::vector<Parameter> defaults = spec.pass->parameters({});
  row.non_default.emplace();
  for (const Parameter& parameter : spec.pass->parameters(settings)) {
    row.parameters[parameter.name] = parameter.value;
    const auto usual = std::ranges::find(defaults, parameter.name, &Parameter::name);
    if (usual == defaults.end() || usual->value != parameter.value)
      row.non_default->push_back(parameter.name);
  }
  const std::uint64_t left_alone =
      spec.in_place() || spec.pass->rows.changes_frame ? workload.bytes_in_place : 0;
  row.bytes_read = workload.bytes_read - left_alone;
  row.bytes_written = workload.bytes_written - left_alone;
  row.items = workload.items;
  row.item_name = workload.item_name;
  return row;
}

std::string with_timeline(const std::string& input_hash, const Timeline& timeline) {
  if (timeline.empty()) return input_hash;
  Digest digest;
  for (const auto& [time, then] : timeline)
    digest.add(fmt::format("{} {} {} {} {};", time, then.pitch, then.outdoors, then.umbrella, then.rain));
  return digest.add(input_hash).hex();
}

std::string with_play(const std::string& input_hash, const Play& play) {
  Digest digest;
  for (const TimelineEntry& entry : play.entries) {
    for (const auto& [name, value] : entry.changes)
      digest.add(fmt::format("{} {}={};", entry.time, name, value));
  }
  return digest.add(fmt::format("{} at {} {}", play.frames, play.fps, input_hash)).hex();
}

// Other programs hold memory too, so what should fit may not. Returns the number of sets that did.
std::size_t prepare_sets(gpu::Headless& gpu, LiveRow& live, std::size_t sets) {
  for (bool first_try = true;; first_try = false) {
    try {
      live.kernel = live.prepare_another(gpu, sets);
      return sets;
    } catch (const gpu::Unsupported&) {
      if (live.job.pool) {
        live.job.pool->free_idle();
        if (first_try) continue;
      }
      if (sets == 1) throw;
      sets /= 2;
      if (sets == 1) return 1;  // which the row has already
    }
  }
}

}  // namespace

RowRunner::RowRunner(gpu::Headless& gpu, const SuiteOptions& options, Sources& sources)
    : gpu_(&gpu), options_(&options), sources_(&sources), clock_fault_(find_clock_fault(gpu)) {
  if (gpu.info().software() || clock_fault_) return;
  probe_.emplace(gpu);
  watch_.emplace([this] { return probe_->lap_time(); });
}

void RowRunner::await_full_speed() {
  if (watch_) watch_->await_full_speed();
}

LiveRow RowRunner::open(const RowSpec& spec) {
  const Background busy = keep_busy();
  gpu_->take_recorded_replacements();
  const Pass& pass = *spec.pass;
  const gpu::DeviceInfo& device = gpu_->info();
  const Settings settings = is_ceiling(pass) ? ceiling_settings(pass, device) : spec.settings;
  const Extent size = spec.size.value_or(Extent{1, 1});
  const Workload workload = pass.workload(settings, size, spec.format);
  // Before the host spends time and memory on a frame that cannot be used.
  if (std::max(size.width, size.height) > device.limits.image_side) {
    throw gpu::Unsupported(
        fmt::format("the device's images end at {} pixels a side", device.limits.image_side));
  }
  if (workload.set_bytes > device.limits.usable_memory_bytes()) {
    throw gpu::Unsupported(fmt::format("it needs {} MiB, and the device has {} MiB", workload.set_bytes >> 20,
                                       device.limits.usable_memory_bytes() >> 20));
  }

  LiveRow live{spec, sources_->job(pass, settings, size, spec.format),
               describe_row(spec, settings, workload)};
  if (pass.reads.timeline) live.job.timeline = options_->timeline;
  if (spec.depth_buffer) live.job.depth_buffer = spec.depth_buffer;
  if (pool_ && !pool_->serves(live.job)) pool_.reset();
  if (!pool_ && live.job.frame) pool_ = std::make_shared<FramePool>(*gpu_, live.job);
  live.job.pool = pool_;
  live.row.input_hash = with_timeline(sources_->input_hash(pass, size, spec.format), live.job.timeline);
  if (pass.is_own && pass.writes_image() && !pass.reads.timeline) {
    const Pass reader_of_all{.reads = {.frame = true, .depth = true, .pages = true, .streaks = true}};
    live.row.offered_hash = sources_->input_hash(reader_of_all, size, spec.format);
  }
  if (spec.sheltered()) {
    live.job.shelter = std::make_shared<const Plane>(street_shelter());
    live.row.input_hash = with_shelter(live.row.input_hash, *live.job.shelter);
  }

  // One set first: several are each padded and share the textures, so their total does not tell its memory.
  const std::uint64_t before = live.bytes_in_use(*gpu_);
  std::size_t sets = prepare_sets(*gpu_, live, 1);
  live.row.memory_bytes = live.bytes_in_use(*gpu_) - before - live.kernel->saved_bytes();
  const std::uint64_t scratch = live.row.memory_bytes - std::min(live.row.memory_bytes, workload.set_bytes);
  if (const std::size_t wanted = cold_sets(workload, device, pass.has_scratch ? scratch : 0,
                                           spec.in_place() || pass.rows.changes_frame ? 2 : 1);
      spec.cache == Cache::cold && wanted > 1)
    sets = prepare_sets(*gpu_, live, wanted);
  live.timer = std::make_unique<FrameTimer>(*gpu_, *live.kernel, sets, clock_fault_);
  live.row.notes = unlike_a_game(*gpu_, live.job);
  live.row.working_set_bytes = sets * touched_bytes(workload);
  if (spec.cache == Cache::cold && live.row.working_set_bytes < cold_bytes(device) / 2) {
    live.row.notes.emplace_back("the working set is small enough to stay in a cache");
  }
  return live;
}

void RowRunner::time(LiveRow& live) {
  reports::BenchmarkRow& row = live.row;
  Background busy = keep_busy();
  SamplingPolicy policy = sampling_policy(gpu_->info().software());
  if (live.spec.rough) policy.placements = 1;
  // Only while nothing is measured: busy cores would slow the recording, and an integrated GPU.
  if (policy.placements > 1) look_ahead(live);
  Placements placements(*gpu_, live, policy);
  if (pool_ && gpu_->device().state().allocated_bytes > memory_allowance(gpu_->info())) pool_->free_idle();
  if (expected_.valid()) expected_.wait();
  busy = {};
  Series series;
  const auto sample = [&] { series = placements.sample(); };
  if (!watch_) {
    sample();
  } else if (!watch_->at_steady_speed([&] { placements.record_batches(); }, sample)) {
    series.unstable = true;
    row.notes.emplace_back("the GPU's clock changed while it was timed");
  }
  if (const auto share = watch_ ? watch_->reduced_speed() : std::nullopt) {
    row.notes.push_back(fmt::format("the GPU's clock was at {:.0f} % of its best in this run", 100 * *share));
  }
  if (watch_) row.clock_speed = 1 / watch_->latest();
  row.placements = static_cast<std::uint32_t>(placements.count());
  row.time = series.median.value;
  row.time_low = series.median.low;
  row.time_high = series.median.high;
  row.unstable = series.unstable;
  row.samples = std::move(series.samples);
}

reports::BenchmarkRow RowRunner::measure(const RowSpec& spec) {
  // A software device's allocations are cheap, and its spare blocks would be the host's.
  const auto recycling =
      gpu_->recycle(gpu::Recycler::large_jobs(gpu_->info().software() ? 0 : memory_allowance(gpu_->info())));
  return spec.play ? measure_timeline(spec) : measure_frame(spec);
}

reports::BenchmarkRow RowRunner::measure_timeline(const RowSpec& spec) {
  const Play& play = *spec.play;
  Sequence sequence(*spec.pass, overridden(options_->settings, spec.settings), play.entries, play.frames,
                    play.fps, sources_->shelter());
  std::vector<Settings> moments;
  moments.reserve(play.frames);
  while (moments.size() < play.frames) moments.push_back(sequence.next().settings);

  // As in a game, one kernel takes each frame's parameters.
  LiveRow live = open(spec);
  await_full_speed();
  double frame_us = live.timer->estimate_frame();
  const auto go_to = [&](std::uint32_t frame) {
    alive(nullptr);
    live.job.settings = moments[frame];
    live.kernel->change(moments[frame]);
    live.timer->record_batches(frame_us);
  };
  reports::Played played = time_frames(play.frames, [&](std::uint32_t frame) {
    go_to(frame);
    return frame_us = sample_briefly([&] { return live.timer->sample(); });
  });
  played.fps = play.fps;
  const std::uint32_t checked = spec.rough ? 0 : std::min(play.frames, checked_moments);
  for (std::uint32_t i = 0; i < checked && live.row.status == reports::Status::pass; ++i) {
    const std::uint32_t frame = (2 * i + 1) * play.frames / (2 * checked);
    gpu_->take_recorded_replacements();
    go_to(frame);
    verify(live);
    if (live.row.status != reports::Status::pass)
      live.row.message.insert(0, fmt::format("frame {}: ", frame));
  }
  live.close();

  RowSpec peak = spec;
  peak.settings = moments[played.peak];
  return measure_frame(peak, [&](reports::BenchmarkRow row) {
    row.timeline = played;
    for (const auto& [name, value] : row.parameters) {
      if (live.row.parameters.at(name) != value) row.timeline->parameters[name] = value;
    }
    // Two runs do the same work if they play the same timeline, wherever each finds its peak.
    row.parameters = live.row.parameters;
    row.non_default = live.row.non_default;
    for (const auto& [name, value] : sequence.further_parameters()) {
      row.parameters[name] = value;
      row.non_default->push_back(name);
    }
    row.evidence.add(live.row.evidence);
    row.input_hash = with_play(row.input_hash, play);
    if (!row.offered_hash.empty()) row.offered_hash = with_play(row.offered_hash, play);
    row.error_share = std::max(row.error_share, live.row.error_share);
    if (live.row.status != reports::Status::pass) {
      row.status = live.row.status;
      row.message = live.row.message;
    }
    row.notes.push_back(
        fmt::format("the output was checked at the peak, and at {} of the {} frames", checked, play.frames));
    return row;
  });
}

reports::BenchmarkRow RowRunner::measure_frame(const RowSpec& spec, const Completion& complete) {
  LiveRow live = open(spec);
  reports::BenchmarkRow& row = live.row;
  FrameTimer& timer = *live.timer;

  time(live);
  if (spec.rough) return complete(std::move(row));
  row.repeats = static_cast<std::uint32_t>(timer.plan().repeats);
  row.host_time = timer.host_time();
  row.stages = timer.stages(row.time);
  row.uploaded_bytes = live.kernel->uploaded_bytes();
  row.clock = timer.clock_fault() ? "host" : "gpu";
  if (timer.clock_fault()) row.notes.push_back("timed by the host's clock: " + *timer.clock_fault());
  if (row.samples.size() < fewest_for_interval) {
    row.notes.emplace_back("too slow for a 95 % interval: it is the range of the samples");
  } else if (watch_ && !timer.clock_fault() && row.placements < fewest_for_interval) {
    row.notes.emplace_back("too few placements in memory for the interval to cover their scatter");
  }
  if (spec.explain) explain_stages(*gpu_, live, [&] { alive(nullptr); }, [&] { await_full_speed(); });
  verify(live);
  if (spec.sustain_seconds > 0) {
    const auto tell = [&](const reports::Sustained& run) {
      reports::BenchmarkRow unfinished = complete(row);
      unfinished.sustained = run;
      unfinished.notes.push_back(
          fmt::format("it was interrupted before its {:g} s of load were over", spec.sustain_seconds));
      alive(&unfinished);
    };
    row.sustained = sustain(spec.sustain_seconds, [&] { return timer.sample(); }, tell);
    verify(live);
  }

  const Background busy = keep_busy();
  for (std::string& note : live.kernel->notes()) row.notes.push_back(std::move(note));

  live.close();
  return complete(std::move(row));
}

std::variant<reports::BenchmarkRow, reports::UnmeasuredRow> RowRunner::attempt(const RowSpec& spec) {
  const bool empty_sky = sky_of(spec, options_->settings) == Sky::empty;
  if (empty_sky && spec.sweep.empty()) refuse_empty_sky(spec);
  reports::BenchmarkRow row;
  if (const auto unmeasured = failure_of(spec, [&] { row = measure(spec); })) return *unmeasured;
  row.empty_sky = empty_sky;
  if (empty_sky) row.notes.emplace_back("no particle is in sight: see regions and ceiling");
  return row;
}

std::optional<reports::UnmeasuredRow> RowRunner::failure_of(const RowSpec& spec,
                                                            const std::function<void()>& work) {
  reports::UnmeasuredRow row{.name = spec.name(), .requested = spec.requested};
  try {
    work();
    return std::nullopt;
  } catch (const gpu::DeviceLost&) {
    throw;
  } catch (const gpu::Unsupported& error) {
    row.reason = error.what();
  } catch (const InputError& error) {
    row.reason = error.what();
  } catch (const std::bad_alloc&) {
    row.reason = "the host is out of memory";
  } catch (const std::runtime_error& error) {
    row.status = reports::Status::fail;
    row.reason = error.what();
  }
  gpu_->take_messages();  // they belong to this row, not to the next
  return row;
}

}  // namespace rainbench::bench
