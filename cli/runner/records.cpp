#include "cli/runner/records.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "reports/results/file.h"
#include "reports/results/status.h"
#include "support/error.h"

namespace rainbench::cli {
namespace {

std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

std::pair<std::string_view, std::string_view> first_word_and_rest(std::string_view text) {
  const std::size_t gap = text.find(' ');
  return {text.substr(0, gap), gap == std::string_view::npos ? std::string_view() : text.substr(gap + 1)};
}

struct RecordEncoder {
  std::string operator()(const reports::Context& context) const {
    return "context " + reports::encode(context);
  }
  std::string operator()(const Started& started) const { return "started " + on_one_line(started.name); }
  std::string operator()(const reports::CaseResult& result) const {
    return "case " + reports::encode(result);
  }
  std::string operator()(const reports::BenchmarkRow& row) const { return "row " + reports::encode(row); }
  std::string operator()(const reports::UnmeasuredRow& row) const {
    return "unmeasured " + reports::encode(row);
  }
  std::string operator()(const reports::Picture& picture) const {
    return "picture " + reports::encode(picture);
  }
  std::string operator()(const Warning& warning) const { return "warning " + on_one_line(warning.text); }
  std::string operator()(const Abandoned& abandoned) const {
    return fmt::format("abandoned {} {}", reports::status_name(abandoned.status),
                       on_one_line(abandoned.reason));
  }
  std::string operator()(const Refusal& refusal) const {
    return fmt::format("refusal {} {}", static_cast<int>(refusal.exit), on_one_line(refusal.message));
  }
};

}  // namespace

std::string encode_record(const Record& record) { return std::visit(RecordEncoder{}, record); }

Record decode_record(std::string_view line) {
  const auto [kind, content] = first_word_and_rest(line);
  if (kind == "context") return reports::decode<reports::Context>(content);
  if (kind == "started") return Started{std::string(content)};
  if (kind == "warning") return Warning{std::string(content)};
  if (kind == "case") return reports::decode<reports::CaseResult>(content);
  if (kind == "row") return reports::decode<reports::BenchmarkRow>(content);
  if (kind == "unmeasured") return reports::decode<reports::UnmeasuredRow>(content);
  if (kind == "picture") return reports::decode<reports::Picture>(content);
  const auto [code, text] = first_word_and_rest(content);
  if (kind == "abandoned") return Abandoned{reports::parse_status(code), std::string(text)};
  if (kind == "refusal")
    return Refusal{static_cast<Exit>(parse_whole(code, "exit status", 1, 3)), std::string(text)};
  throw InputError(fmt::format("'{}' is no kind of record", kind.substr(0, 40)));
}

}  // namespace rainbench::cli
