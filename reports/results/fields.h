#pragma once

#include <concepts>
#include <type_traits>

#include "reports/results/figures.h"
#include "reports/results/results.h"
#include "reports/results/status.h"

// The keys of results.json, listed once for both directions. A reader insists on `required` keys; a key that
// a later release adds must be `optional`, so that older files still open. A writer alone acts on `derived`.
namespace rainbench::reports {

template <typename Record, typename Plain>
concept MaybeConst = std::same_as<std::remove_const_t<Record>, Plain>;

void visit_fields(auto& io, MaybeConst<DeviceIdentity> auto& device) {
  io.required("name", device.name);
  io.required("type", device.type);
  io.required("driver", device.driver);
  io.required("driver_version", device.driver_version);
  io.optional("api_version", device.api_version);
  io.optional("vendor_id", device.vendor_id);
  io.optional("device_id", device.device_id);
  io.optional("uuid", device.uuid);
}

void visit_fields(auto& io, MaybeConst<Shard> auto& shard) {
  io.required("index", shard.index);
  io.required("count", shard.count);
}

void visit_fields(auto& io, MaybeConst<OwnPass> auto& pass) {
  io.required("name", pass.name);
  io.optional("implements", pass.implements);
  io.optional("bar", pass.bar);
  io.optional("shaders", pass.shaders);
}

void visit_fields(auto& io, MaybeConst<Entry> auto& entry) {
  io.required("kind", entry.kind);
  io.required("name", entry.name);
  io.required("reason", entry.reason);
}

void visit_fields(auto& io, MaybeConst<Sketch> auto& sketch) {
  io.required("digest", sketch.digest);
  io.required("pixels", sketch.pixels);
  io.required("colour", sketch.colour);
  io.required("alpha", sketch.alpha);
  io.required("input_psnr", sketch.input_psnr);
  io.required("input_error", sketch.input_error);
}

void visit_fields(auto& io, MaybeConst<Evidence> auto& evidence) {
  io.optional("replacements", evidence.replacements);
  io.optional("judged_pass", evidence.judged_pass);
  io.optional("sketch", evidence.sketch);
}

void visit_fields(auto& io, MaybeConst<SoakExtent> auto& soak) {
  io.required("jobs", soak.jobs);
  io.required("seconds", soak.seconds);
}

void visit_fields(auto& io, MaybeConst<Context> auto& context) {
  io.required("date", context.date);
  io.derived("executable", std::string("rainbench"));
  io.derived("caches", std::vector<double>());
  io.optional("version", context.version);
  io.optional("commit", context.commit);
  io.optional("compiler", context.compiler);
  io.optional("shader_hash", context.shader_hash);
  io.required("device", context.device);
  io.optional("suite", context.suite);
  io.optional("seed", context.seed);
  io.required("shard", context.shard);
  io.optional("validated", context.validated);
  io.required("interrupted", context.interrupted);
  io.optional("write_speed", context.write_speed);
  io.optional("left_out", context.left_out);
  io.optional("layers", context.layers);
  io.optional("job", context.job);
  io.optional("selection", context.selection);
  io.optional("replacements", context.replacements);
  io.optional("soak", context.soak);
  io.optional("own_passes", context.own_passes);
  io.optional("label", context.label);
  io.optional("refresh", context.refresh);
  io.optional("input", context.input);
  io.optional("config", context.config);
  io.optional("set", context.set);
  io.optional("tuning", context.tuning);
  io.optional("open", context.open);
}

void visit_fields(auto& io, MaybeConst<Stage> auto& stage) {
  io.required("name", stage.name);
  io.required("time", stage.time);
  io.optional("statistics", stage.statistics);
}

void visit_fields(auto& io, MaybeConst<Budget> auto& budget) {
  io.required("limit", budget.limit);
  io.required("met", budget.met);
}

void visit_fields(auto& io, MaybeConst<Played> auto& played) {
  io.required("fps", played.fps);
  io.required("peak", played.peak);
  io.required("parameters", played.parameters);
  io.required("times", played.times);
}

void visit_fields(auto& io, MaybeConst<Sustained> auto& sustained) {
  io.required("window", sustained.window);
  io.required("first", sustained.first);
  io.required("last", sustained.last);
  io.required("last_high", sustained.last_high);
  io.required("seconds", sustained.seconds);
  io.required("times", sustained.times);
}

void visit_fields(auto& io, MaybeConst<Fit> auto& fit) {
  io.required("parameter", fit.parameter);
  io.required("outcome", fit.outcome);
  io.required("value", fit.value);
  io.required("lowest", fit.lowest);
  io.required("highest", fit.highest);
  io.required("rises", fit.rises);
  io.optional("above", fit.above);
  io.required("tried", fit.tried);
  io.required("times", fit.times);
}

void visit_failure_fields(auto& io, auto& outcome) {
  io.optional("seconds", outcome.seconds);
  io.optional("conditions", outcome.conditions);
  io.optional("driver_output", outcome.driver_output);
  io.optional("reproduce", outcome.reproduce);
}

void visit_google_benchmark_fields(auto& io, MaybeConst<BenchmarkRow> auto& row) {
  const bool wrong = has_wrong_output(row);
  const auto per_second = [&](std::uint64_t amount) {
    return row.time > 0 ? static_cast<double>(amount) / row.time * (wrong ? 1e9 : 1e6) : 0.0;
  };
  io.required("name", row.name);
  io.derived("run_name", row.name);
  io.derived("run_type", std::string("iteration"));
  io.derived("repetitions", 1U);
  io.derived("repetition_index", 0U);
  io.derived("threads", 1U);
  io.derived("iterations", std::uint64_t{row.repeats} * row.samples.size());
  io.required("real_time", row.time);
  io.required("cpu_time", row.host_time);
  // Google Benchmark's compare.py ignores error_occurred, but sets no row against one in another unit.
  io.derived("time_unit", std::string(wrong ? "ns" : "us"));
  if (wrong) {
    io.derived("error_occurred", true);
    io.derived("error_message", row.message);
  }
  io.derived("bytes_per_second", per_second(row.bytes_read + row.bytes_written));
  io.derived("items_per_second", per_second(row.items));
  io.optional("label", row.label);
}

void visit_fields(auto& io, MaybeConst<BenchmarkRow> auto& row) {
  visit_google_benchmark_fields(io, row);
  io.required("status", row.status);
  io.optional("error_share", row.error_share);
  io.optional("message", row.message);
  io.optional("notes", row.notes);
  visit_failure_fields(io, row);
  io.required("pass", row.pass);
  io.optional("role", row.role);
  io.required("variant", row.variant);
  io.optional("width", row.width);
  io.optional("height", row.height);
  io.optional("format", row.format);
  io.optional("count", row.count);
  io.required("cache", row.cache);
  io.optional("technique", row.technique);
  io.required("parameters", row.parameters);
  io.optional("non_default", row.non_default);
  io.required("input_hash", row.input_hash);
  io.optional("method", row.method);
  io.required("time_low", row.time_low);
  io.required("time_high", row.time_high);
  io.optional("repeats", row.repeats);
  io.optional("placements", row.placements);
  io.optional("clock", row.clock);
  io.optional("clock_speed", row.clock_speed);
  io.optional("unstable", row.unstable);
  io.optional("empty_sky", row.empty_sky);
  io.optional("copy_ratio", row.copy_ratio);
  io.optional("floor_share", row.floor_share);
  io.optional("budget", row.budget);
  io.optional("sweep", row.sweep);
  io.optional("fit", row.fit);
  io.optional("timeline", row.timeline);
  io.optional("sustained", row.sustained);
  io.optional("bytes_read", row.bytes_read);
  io.optional("bytes_written", row.bytes_written);
  io.optional("items", row.items);
  io.optional("item_name", row.item_name);
  io.optional("working_set_bytes", row.working_set_bytes);
  io.optional("memory_bytes", row.memory_bytes);
  io.optional("uploaded_bytes", row.uploaded_bytes);
  io.optional("stages", row.stages);
  io.optional("evidence", row.evidence);
  io.required("samples", row.samples);
}

void visit_fields(auto& io, MaybeConst<UnmeasuredRow> auto& row) {
  io.required("name", row.name);
  io.required("status", row.status);
  io.optional("reason", row.reason);
  io.optional("requested", row.requested);
  visit_failure_fields(io, row);
}

void visit_fields(auto& io, MaybeConst<WorstValue> auto& worst) {
  io.optional("stage", worst.stage);
  io.required("x", worst.x);
  io.required("y", worst.y);
  io.required("channel", worst.channel);
  io.required("expected", worst.expected);
  io.required("actual", worst.actual);
  io.required("bound", worst.bound);
  io.required("ulps", worst.ulps);
  io.required("share", worst.share);
}

void visit_fields(auto& io, MaybeConst<Picture> auto& picture) {
  io.required("title", picture.title);
  io.required("path", picture.path);
}

void visit_fields(auto& io, MaybeConst<Curve> auto& curve) {
  io.required("chart", curve.chart);
  io.required("label", curve.label);
  io.required("x", curve.x);
  io.required("y", curve.y);
}

void visit_fields(auto& io, MaybeConst<CaseResult> auto& result) {
  io.required("name", result.name);
  io.required("status", result.status);
  io.optional("requested", result.requested);
  io.optional("message", result.message);
  io.optional("worst", result.worst);
  io.optional("notes", result.notes);
  io.optional("pictures", result.pictures);
  io.optional("curves", result.curves);
  io.optional("evidence", result.evidence);
  visit_failure_fields(io, result);
}

void visit_fields(auto& io, MaybeConst<CompiledShader> auto& shader) {
  io.required("name", shader.name);
  for (const Figure& figure : shader_figures) io.optional(figure.name, shader.*figure.value);
  io.optional("skipped", shader.skipped);
  io.optional("statistics", shader.statistics);
}

void visit_fields(auto& io, MaybeConst<Results> auto& results) {
  io.derived("format_version", unsigned{format_version});
  io.required("context", results.context);
  io.required("benchmarks", results.benchmarks);
  io.required("unmeasured", results.unmeasured);
  io.required("conformance", results.conformance);
  io.optional("pictures", results.pictures);
  io.optional("shaders", results.shaders);
}

}  // namespace rainbench::reports
