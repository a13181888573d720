#include "runner/task.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "bench/ceilings/ceilings.h"
#include "reports/results/file.h"
#include "runner/output/json.h"
#include "support/digest.h"
#include "support/error.h"

namespace rainbench {
namespace {

// The members of a row that JSON holds as they are.
auto plain_members(auto& row) {
  return std::tie(row.variant, row.format, row.label, row.cache, row.settings, row.requested, row.sweep,
                  row.count_is_swept, row.sustain_seconds, row.explain, row.rough);
}

}  // namespace

reports::Picture Task::picture() const {
  if (row.sweep.empty()) return {pass->name, pass->name + ".png"};
  return {row.name(), "sweep/" + Digest().add(row.name()).hex() + ".png"};
}

Tasks case_tasks(const conformance::Cases& cases) {
  return mapped(cases, [](const conformance::Case& test) {
    return Task{Task::Kind::check, test.name, test.pass, test.job, test.takes_settings};
  });
}

Task row_task(const bench::RowSpec& row) {
  return {.kind = Task::Kind::time, .name = row.name(), .pass = row.pass, .row = row};
}

Task picture_task(const bench::RowSpec& row) {
  Task task{.kind = Task::Kind::draw, .pass = row.pass, .row = row};
  task.name = reports::picture_case(task.picture().title);
  return task;
}

std::vector<bench::RowSpec> rows_of(const Tasks& tasks) {
  std::vector<bench::RowSpec> rows;
  for (const Task& task : tasks) {
    if (task.row.pass != nullptr) rows.push_back(task.row);
  }
  return rows;
}

std::string encode_row(const bench::RowSpec& row) {
  nlohmann::json json{
      {"pass", row.pass->name}, {"plain", plain_members(row)}, {"plays", row.play != nullptr}};
  if (row.size) json["size"] = {row.size->width, row.size->height};
  if (row.count) json["count"] = *row.count;
  return json.dump();
}

bench::RowSpec decode_row(std::string_view line, const bench::Options& options) {
  const auto json = nlohmann::json::parse(line);
  const auto name = json.at("pass").get<std::string>();
  const auto ceiling = std::ranges::find(bench::all_ceilings(), name, &Pass::name);
  bench::RowSpec row{.pass = ceiling != bench::all_ceilings().end() ? *ceiling : &find_pass(name)};
  auto member = json.at("plain").begin();
  std::apply([&](auto&... each) { ((member++)->get_to(each), ...); }, plain_members(row));
  if (json.at("plays").get<bool>()) row.play = options.play;
  if (json.contains("size")) row.size = {json["size"].at(0), json["size"].at(1)};
  if (json.contains("count")) row.count = json["count"].get<std::uint32_t>();
  for (const DepthBuffer& buffer : row.pass->rows.depth_buffers) {
    if (buffer.name() == row.label) row.depth_buffer = buffer;
  }
  return row;
}

std::string encode_record(const Record& record) {
  constexpr std::array kinds{"context ", "case ", "row ", "unmeasured ", "picture "};
  return std::visit([&](const auto& content) { return kinds.at(record.index()) + reports::encode(content); },
                    record);
}

Record decode_record(std::string_view line) {
  const std::string_view kind = line.substr(0, line.find(' '));
  const std::string_view content = line.substr(kind.size());
  if (kind == "context") return reports::decode<reports::Context>(content);
  if (kind == "case") return reports::decode<reports::CaseResult>(content);
  if (kind == "row") return reports::decode<reports::BenchmarkRow>(content);
  if (kind == "unmeasured") return reports::decode<reports::UnmeasuredRow>(content);
  if (kind == "picture") return reports::decode<reports::Picture>(content);
  throw InputError(fmt::format("'{}' is no kind of record", kind.substr(0, 40)));
}

Outcome outcome_of(const Task& task, const Record& record, double seconds) {
  Outcome outcome{.task = task, .seconds = seconds, .result = record};
  std::visit(
      [&](const auto& result) {
        if constexpr (requires { result.status; }) outcome.status = result.status;
        if constexpr (requires { result.message; }) outcome.message = result.message;
        if constexpr (requires { result.reason; }) outcome.message = result.reason;
      },
      record);
  return outcome;
}

}  // namespace rainbench
