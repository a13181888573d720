#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "conformance/diagnosis.h"
#include "reference/numerics/srgb.h"
#include "reference/numerics/storage.h"
#include "reference/params/names.h"
#include "reports/sections/findings.h"
#include "runner/job/one_job.h"
#include "runner/output/console.h"
#include "runner/output/output_folder.h"
#include "runner/porting/porting.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

namespace rainbench {
namespace {

// True for 8-bit codes, false for floats.
bool holds_codes(const std::filesystem::path& file) {
  const std::string extension = to_lower(file.extension().string());
  if (extension == ".png" || extension == ".tga") return true;
  if (extension == ".exr") return false;
  throw InputError(
      fmt::format("cannot judge '{}': give an EXR, PNG or TGA; JPEG and HDR lose more than the bounds allow",
                  file.string()));
}

// Whether a file of 8-bit codes holds the format's own values, and so needs no wider bounds.
bool eight_bits_hold(Format format, Transfer transfer) {
  const Channel colour = transfer == Transfer::srgb ? srgb_channel : byte_channel;
  return info_of(format).channels == std::array{colour, colour, colour, byte_channel};
}

// Widens each bound to all that an 8-bit file can hold of a correct value: its rounding, and its clipping to
// [0, 1]. Returns how many values lie above 1, of which such a file shows only that they are bright.
std::size_t allow_for_eight_bits(Expected& expected, Transfer transfer) {
  // Half a code for the rounding, and a tenth for an encoder that takes its curve from a table.
  constexpr double rounding = 0.6 / 255;
  std::atomic<std::size_t> clipped = 0;
  parallel_for(expected.rows.size(), [&](std::size_t row) {
    std::size_t in_row = 0;
    for (std::size_t i = row * expected.row_length(); i < (row + 1) * expected.row_length(); ++i) {
      Allowed& allowed = expected.values[i];
      const bool encoded = transfer == Transfer::srgb && i % expected.channels != 3;
      const auto limit = [&](double side) {
        const double light = std::clamp(allowed.value + side * allowed.bound, 0.0, 1.0);
        const double code =
            std::clamp((encoded ? srgb_from_light(light) : light) + side * rounding, 0.0, 1.0);
        return encoded ? light_from_srgb(code) : code;
      };
      in_row += allowed.value - allowed.bound > 1 ? 1 : 0;
      const double low = limit(-1);
      const double high = limit(1);
      constexpr double float_rounding = 0x1p-22;
      allowed = {static_cast<float>((low + high) / 2),
                 static_cast<float>((high - low) / 2 + high * float_rounding)};
    }
    clipped += in_row;
  });
  return clipped;
}

Expected clipped(Expected expected) {
  for (Allowed& allowed : expected.values) allowed.value = std::clamp(allowed.value, 0.0F, 1.0F);
  return expected;
}

// What a port that did nothing would give for these rows. A file of codes would clip the frame.
Output untouched_rows(const Image& frame, std::span<const std::uint32_t> rows, bool codes) {
  Output output = to_output("", frame, {0, 0, rows});
  for (float& value : output.values) value = codes ? std::clamp(value, 0.0F, 1.0F) : value;
  return output;
}

void check_size(const Pass& pass, const std::filesystem::path& file, Extent actual, Extent expected) {
  if (actual == expected) return;
  throw InputError(
      fmt::format("'{}' is {}, but {} writes {} here: give the --input or --size that it was made from{}",
                  file.string(), to_string(actual), pass.name, to_string(expected),
                  pass.name == "blur" ? ", and round the copies' sizes up" : ""));
}

// What may have left nothing to draw.
const char* why_unchanged(const Pass& pass, Job job, bool codes) {
  if (std::exchange(job.shelter, nullptr)) {
    const std::vector<Expected> stages = pass.reference(job, {});
    const Expected& open = stages.at(pass.shown_stage(job.settings));
    Judge untouched;
    untouched.add(open, untouched_rows(*job.frame, open.rows, codes));
    if (!untouched.so_far().passed())
      return "; the shelter hides every particle: see its heights, shelter_corner and shelter_size";
  }
  return job.depth ? "; if the depth hides every particle, see --depth-channel and --depth-encoding" : "";
}

reports::Verdict conclude(const Pass& pass, const OutputCheck& verdict, bool blind) {
  const reports::Entry entry{
      reports::kinds::run, pass.name,
      pass.bar.min_psnr && verdict.wrong == 0 ? verdict.message
      : verdict.passed()
          ? fmt::format("all {} values lie within their bounds", verdict.compared)
          : fmt::format("{} of {} values lie outside their bounds", verdict.wrong, verdict.compared)};
  reports::Ledger ledger;
  verdict.passed() ? ledger.tick(entry) : ledger.fail(entry);
  if (blind && pass.bar.is_users())
    ledger.require(
        {reports::kinds::run, "bar", "the unchanged input meets your bar too, so it judges nothing"});
  return ledger.verdict(entry.reason);
}

void print_diagnosis(const reports::CaseResult& result, const OutputCheck& verdict, const Bar& bar,
                     const std::filesystem::path& out) {
  print_result(fmt::format("Largest error {:.4g}, PSNR {:.2f} dB; judged by {}\n", verdict.largest_error,
                           verdict.psnr, bar.text()));
  if (verdict.worst.share != 0 && (bar.max_error || !bar.min_psnr))
    print_result(reports::describe(*result.worst) + '\n');
  for (const reports::Picture& picture : result.pictures) {
    print_result(fmt::format("{}: {}\n", picture.title, (out / picture.path).string()));
  }
  if (!result.pictures.empty()) print_result(fmt::format("{}\n", reports::error_picture_key));
}

}  // namespace

Exit check_port(OneJob& asked, const std::filesystem::path& file, Precision precision,
                const std::filesystem::path& folder) {
  asked.load();
  const Bar& bar = asked.request.bar;
  const Pass pass = as_port(*asked.pass, bar);
  if (!pass.writes_image() && (bar.half || bar.ignore_alpha))
    throw InputError(
        fmt::format("--precision and --ignore-alpha are about colour, and {} writes a table", pass.name));
  if (pass.chained) throw InputError(stage_by_stage_advice(pass));
  const bool codes = pass.writes_image() && holds_codes(file);

  const Job job = asked.take_job();
  std::vector<Output> actual;
  std::string lossy_compression;
  Transfer transfer = Transfer::srgb;
  if (pass.writes_image()) {
    const Decoded rendered =
        read_rendered(file, asked.request.files.png, {.note = print_note, .warn = print_warning});
    actual.push_back(to_output(pass.name, rendered.image));
    lossy_compression = rendered.lossy_compression;
    transfer = rendered.transfer;
  } else {
    const std::string text = read_text_file(file, std::uint64_t{1} << 30);
    blaming(fmt::format("cannot judge '{}'", file.string()),
            [&] { actual.push_back(pass.from_csv(job, text)); });
  }
  const bool coarse = codes && !eight_bits_hold(job.format, transfer);
  const bool widened = coarse && !bar.is_users();
  // A port may have drawn into a finer target than the pass's format.
  if (pass.writes_image() && !coarse) reference::quantise_finite(actual[0].values, job.format);

  // A whole reference takes 48 bytes a pixel, and only a failure's pictures need it.
  const bool may_copy = pass.writes_image() && job.frame->size() == actual[0].size;
  Judge exact(storage_of(pass, job)), wider(storage_of(pass, job)), untouched;
  std::size_t bright = 0;
  const auto judge_band = [&](Expected& band) {
    check_size(pass, file, actual[0].size, band.size);
    coarse ? exact.add(clipped(band), actual[0]) : exact.add(band, actual[0]);
    if (widened) {
      bright += allow_for_eight_bits(band, transfer);
      wider.add(band, actual[0]);
    }
    if (may_copy && untouched.so_far().wrong == 0)
      untouched.add(band, untouched_rows(*job.frame, band.rows, codes));
  };
  const auto reference_by = [&](const Pass& port, const TakeBand& take_band = {}, RowSample sample = {}) {
    std::vector<Expected> stages = port.reference(job, {precision, sample, nullptr, take_band});
    std::vector<Expected> shown;
    shown.push_back(std::move(stages.at(pass.shown_stage(job.settings))));
    return shown;
  };
  std::vector<Expected> expected = reference_by(pass, judge_band);
  judge_band(expected[0]);

  OutputCheck verdict = exact.verdict();
  std::string caveat = coarse ? "note: the error includes the 8-bit file's rounding, and what it clips is "
                                "not judged; an EXR is judged exactly\n"
                              : "";
  if (widened) {
    caveat = fmt::format("note: the bounds were widened for an 8-bit file{}; an EXR is judged exactly\n",
                         bright > 0 ? fmt::format(", which clips {} values above 1", bright) : "");
    // The wider bounds lie about their own middles, from which no error is measured.
    const OutputCheck measured = std::exchange(verdict, wider.verdict());
    verdict.largest_error = measured.largest_error;
    verdict.psnr = measured.psnr;
  }
  if (!verdict.passed() && expected[0].rows.size() < expected[0].size.height) {
    expected = reference_by(pass);
    if (widened) allow_for_eight_bits(expected[0], transfer);
  }

  // A pass makes no folder, but does clear an earlier failure's pictures.
  std::optional<OutputFolder> out;
  if (!verdict.passed() || std::filesystem::exists(folder)) out.emplace(folder, "check").begin();
  const reports::CaseResult result =
      conformance::diagnose(pass.name, expected, actual, verdict, out ? out->drafts() : folder);
  if (out) out->publish();
  const bool blind = verdict.passed() && may_copy && untouched.so_far().passed();
  const reports::Verdict conclusion = conclude(pass, verdict, blind);
  print_result(verdict_line(conclusion) + '\n');
  print_diagnosis(result, verdict, bar, folder);
  print_result(caveat);
  if (!verdict.passed() && pass.writes_image()) {
    const Image right = to_image(values_of(expected[0])), wrong = to_image(actual[0]);
    std::vector<std::string> hints = capture_hints(right, wrong, lossy_compression, !bar.ignore_alpha);
    if (const auto hint = porting_hint(*asked.pass, job, right, wrong)) hints.push_back(*hint);
    if (Bar half = bar; hints.empty() && !bar.half && !bar.is_users()) {
      half.half = true;
      const auto passes_on = [&](RowSample rows) {
        return judge(reference_by(as_port(*asked.pass, half), {}, rows), actual, job.format).passed();
      };
      // The worst row usually settles it.
      if (passes_on({0, 0, std::span(&verdict.worst.y, 1)}) && passes_on({}))
        hints.emplace_back(
            "if the port computes its colours in half floats, it passes with --precision half");
    }
    for (const std::string& hint : hints) print_result(fmt::format("hint: {}\n", hint));
  } else if (blind && conclusion.passed()) {
    print_warning(fmt::format(
        "the input, unchanged, passes too, so this PASS does not show that your {} draws anything{}",
        pass.name, why_unchanged(pass, job, codes)));
  }
  return exit_for(conclusion);
}

}  // namespace rainbench
