#include <fmt/core.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <set>

#include "passes/harness/verify.h"
#include "passes/own/run/prepare.h"
#include "runner/reproducer/parts.h"

namespace rainbench::reproducer {
namespace {

using conformance::Probed;

// A record of a file in expected/.
template <class Value>
void add_record(std::string& records, std::size_t index, Value value, Value least, Value most) {
  const std::array words{static_cast<std::uint32_t>(index), std::bit_cast<std::uint32_t>(value),
                         std::bit_cast<std::uint32_t>(least), std::bit_cast<std::uint32_t>(most)};
  records.append(reinterpret_cast<const char*>(words.data()), sizeof words);
}

// With the least and the most float that lie within the bound.
void add_range(std::string& records, std::size_t index, double value, double bound) {
  const auto end = [&](double direction) {
    if (!std::isfinite(value)) return static_cast<float>(value);
    const auto near = static_cast<float>(std::clamp<double>(value + direction * bound, -FLT_MAX, FLT_MAX));
    return std::abs(near - value) <= bound ? near : std::nextafter(near, direction < 0 ? FLT_MAX : -FLT_MAX);
  };
  add_record(records, index, static_cast<float>(value), end(-1), end(1));
}

Trace::Step expecting(const std::string& words, const std::string& name, std::string records) {
  return {.lines = words,
          .data = std::make_shared<std::string>(std::move(records)),
          .file = "expected/" + gpu::plain_word(name)};
}

std::string psnr_words(std::optional<double> least) {
  return least ? fmt::format(" mean-square={}", std::pow(10, -*least / 10)) : "";
}

bool differ_outside(const Trace::Read& before, const Trace::Read& after, Extent corner) {
  const std::size_t row = after.texels->size() / after.size.height;
  for (std::size_t y = 0; y < after.size.height; ++y) {
    const std::size_t start = y < corner.height ? row / after.size.width * corner.width : 0;
    if (before.texels->compare(y * row + start, row - start, *after.texels, y * row + start, row - start) !=
        0)
      return true;
  }
  return false;
}

// Which of frame's three stages a shader belongs to.
std::size_t stage_of(const std::string& shader) {
  if (shader.starts_with("lens") || shader.starts_with("blur")) return 2;
  return shader.starts_with("splash") ? 1 : 0;
}

}  // namespace

Checks::Reads Checks::reads_of(const std::string& name) const {
  Reads reads;
  for (const Trace::Read& read : std::span(trace_->reads).subspan(first_read_)) {
    if (read.name == name) reads.push_back(&read);
  }
  return reads;
}

// Images that are larger than their frame are read before it is drawn too. Later reads are a rival's.
const Trace::Read& Checks::result_of(const std::string& name) const {
  return *reads_of(name).at(in_larger_images ? 1 : 0);
}

std::string Checks::fetch(const Trace::Read& read, std::optional<std::size_t> position) {
  const std::string name = fmt::format("{}.{}", gpu::plain_word(read.name), ++fetched_);
  inserted.emplace(position.value_or(read.position),
                   Trace::Step{fmt::format("read name={} from={} format={}", name,
                                           trace_->objects[read.resource].name, +read.format),
                               {read.resource}});
  return name;
}

void Checks::expect_stage(const Expected& expected, const std::string& output,
                          std::optional<std::size_t> start) {
  const Trace::Read& first = result_of(output);
  const bool is_image = first.size.pixels() > 0;
  // A table may lie in several buffers.
  Reads parts{&first};
  for (const Trace::Read* read : reads_of(output)) {
    if (!is_image && read->position == first.position && read != &first) parts.push_back(read);
  }
  blended |= expected.rules.blended;
  for (const Trace::Read* part : parts) {
    std::string records;
    auto other = expected.alternatives.begin();
    for (std::size_t i = 0; i < expected.values.size(); ++i) {
      const std::size_t y = expected.rows[i / expected.row_length()], column = i % expected.row_length();
      if (column % expected.channels >= expected.rules.judged_channels) continue;
      if (!is_image && y - part->first_row >= part->rows) continue;
      const std::size_t index =
          is_image ? 4 * y * part->size.width + column : column * part->stride + y - part->first_row;
      const auto add = [&](Allowed allowed) {
        add_range(records, index, allowed.value, expected.rules.bounds_bind ? allowed.bound : HUGE_VAL);
      };
      add(expected.values[i]);
      while (other != expected.alternatives.end() && other->index < i) ++other;
      if (other != expected.alternatives.end() && other->index == i) add(other->allowed);
    }
    if (records.empty()) continue;
    const std::string name = fetch(*part);
    verdicts.push_back(
        expecting("expect read=" + name + psnr_words(expected.rules.least_psnr), expected.name, records));
    if (!in_larger_images) continue;
    const Trace::Read& before = *reads_of(output).front();
    verdicts.push_back({fmt::format("untouched read={} before={} width={} height={}", name,
                                    fetch(before, start), expected.size.width, expected.size.height)});
    has_seen_fault |= differ_outside(before, first, expected.size);
  }
}

// What passes/own/run/expect.cpp asks of a pass that has no reference on the CPU.
void Checks::expect_of_runs(const Pass& pass) {
  expectation =
      "The pass runs twice, and both runs must be finite and equal. If atomics order its draws, their sums "
      "must\n"
      "agree instead. If it has plainer shaders as a reference, those run too, and its picture must match "
      "theirs.";
  const own::Program& program = *pass.program;
  const std::span runs = std::span(trace_->reads).subspan(first_read_);
  const std::string channels = pass.bar.ignore_alpha ? "channels=3" : "channels=4";
  const auto repeats = [&](const own::Program& each, std::size_t run) {
    const std::string first = fetch(runs[run]), second = fetch(runs[run + 1]);
    verdicts.push_back({fmt::format("compare read={} with={} {} bound={}", first, second, channels,
                                    each.is_unordered() ? "inf" : "0")});
    if (each.is_unordered())
      verdicts.push_back({fmt::format("written read={} from-zeros={}", first, second)});
    return first;
  };
  const std::string picture = repeats(program, 0);
  if (program.is_unordered()) {
    const std::string first = fetch(runs[own::summed_stage]);
    verdicts.push_back({fmt::format("compare_sums read={} with={}{}", first,
                                    fetch(runs[own::summed_stage + 1]), psnr_words(own::least_summed_psnr))});
  }
  if (!program.reference) return;
  const std::string reference = repeats(*program.reference, runs.size() - 2);
  verdicts.push_back({fmt::format("compare read={} with={} {} bound={}{}", picture, reference, channels,
                                  double{static_cast<float>(pass.bar.max_error.value_or(HUGE_VAL))},
                                  psnr_words(pass.bar.min_psnr))});
}

// Where the stage's last launches before `end` begin. Nothing if it is idle.
std::optional<std::size_t> Checks::start_of(std::size_t stage, std::size_t end) const {
  std::optional<std::size_t> start;
  for (std::size_t at = end; at > (first_read_ > 0 ? trace_->reads[first_read_ - 1].position : 0); --at) {
    const std::string& shader = trace_->steps[at - 1].pipeline;
    if (!shader.empty() && stage_of(shader) == stage) {
      start = at - 1;
    } else if (start) {
      break;
    }
  }
  return start;
}

// Loads, in place of each image that earlier stages wrote for this one, what it held on this device.
void Checks::capture_input(std::size_t stage, std::size_t start, const Trace::Read& frame, bool with_copies) {
  std::set<Trace::Id> written;
  for (const Trace::Step& step : std::span(trace_->steps).first(start)) {
    for (const Trace::Id id : step.changes) {
      if (step.replaces) written.erase(id);
      if (!step.pipeline.empty() && stage_of(step.pipeline) < stage) written.insert(id);
    }
  }
  for (const Trace::Id used : trace_->steps[start].uses) {
    const std::vector<Trace::Id>& image = trace_->objects[used].needs;
    if (image.empty() || written.erase(image.front()) == 0) continue;
    const Trace::Read* held = &frame;
    for (const char* copy : {"quarter", "sixteenth"}) {
      if (!reads_of(copy).empty() && result_of(copy).resource == image.front())
        held = with_copies ? &result_of(copy) : nullptr;
    }
    if (held != nullptr) inserted.emplace(start, trace_->load(image.front(), held->texels));
  }
}

// Each stage's bounds hold for this device's output of the one before, so a replay can judge only one.
void Checks::expect_of_frame(const Job& job, const std::vector<Expected>& expected,
                             const std::vector<Output>& actual) {
  const auto read = [&](std::size_t stage) -> const Trace::Read& { return result_of(expected[stage].name); };
  const auto is_wrong = [&](std::size_t stage) {
    return !judge({expected[stage]}, {actual[stage]}, job.format).passed() ||
           (in_larger_images &&
            differ_outside(*reads_of(expected[stage].name).front(), read(stage), expected[stage].size));
  };
  std::size_t stage = 0;
  while (stage < 2 && !is_wrong(stage)) ++stage;
  const bool wrong = is_wrong(stage);
  // An idle stage has the image of the one before. If all are idle, the last has a copy.
  for (std::size_t last = 3; !wrong && last-- > 0;) {
    if (!start_of(last, read(last).position)) continue;
    if (read(last).resource == read(2).resource) stage = last;
    break;
  }
  held_stage = expected[stage].name;

  // The stage before the lens may make its soft copies. If those are wrong, the replay must make them anew.
  const bool wrong_copies = stage == 2 && expected.size() > 3 && (is_wrong(3) || is_wrong(4));
  const std::optional<std::size_t> start = stage > 0 ? start_of(stage, read(stage).position) : std::nullopt;
  if (start) capture_input(stage, *start, read(stage - 1), !wrong_copies);
  if (!wrong_copies) return expect_stage(expected[stage], held_stage, start);
  if (const auto splash = start ? start_of(1, *start) : std::nullopt)
    capture_input(1, *splash, read(0), false);
  held_stage = "the soft copies' stage";
  for (const Expected& copy : std::span(expected).subspan(3)) expect_stage(copy, copy.name, start);
}

void Checks::judged(const Pass& pass, const Job& job, const std::vector<Expected>& expected,
                    const std::vector<Output>& actual) {
  has_seen_fault |= !judge(expected, actual, storage_of(pass, job)).passed();
  if (pass.is_own && pass.implements == nullptr) {
    expect_of_runs(pass);
  } else if (pass.chained) {
    expect_of_frame(job, expected, actual);
  } else {
    if (pass.bar.is_users())
      expectation = "Each value is computed on the CPU, and held to a bar that the user set.";
    for (std::size_t stage = 0; stage < expected.size(); ++stage)
      expect_stage(expected[stage], actual[stage].name);
  }
  first_read_ = trace_->reads.size();
}

void Checks::allowed(Probed kind, std::size_t index, double value, double bound) {
  std::string& records = probed_[{trace_->reads.size() - 1, kind}];
  if (kind == Probed::floats) return add_range(records, index, value, bound);
  expectation = "Each value is an integer that is computed on the CPU, and must be met exactly.";
  const auto word = static_cast<std::uint32_t>(value);
  add_record(records, index, word, word, word);
}

void Checks::finish() {
  for (Trace::Read read : trace_->reads) {
    if (!read.guard_holds) continue;
    std::string records;
    for (std::size_t word = read.first_row; word < read.first_row + read.rows; ++word)
      add_record(records, word, *read.guard_holds, *read.guard_holds, *read.guard_holds);
    read.format = VK_FORMAT_R32_UINT;
    verdicts.push_back(expecting("expect read=" + fetch(read), read.name, records));
    has_seen_fault = true;
  }
  for (const auto& [key, records] : probed_) {
    const auto [index, kind] = key;
    Trace::Read read = trace_->reads[index];
    if (kind != Probed::floats) read.format = VK_FORMAT_R32_UINT;
    const std::string name = fetch(read);
    if (kind == Probed::sorted_words) verdicts.push_back({"sort read=" + name + " columns=4"});
    const bool assumed = kind == Probed::assumed_words;
    verdicts.push_back(expecting((assumed ? "assume read=" : "expect read=") + name,
                                 assumed ? "assumed" : read.name, records));
  }
}

}  // namespace rainbench::reproducer
