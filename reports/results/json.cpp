#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "reports/results/escape.h"
#include "reports/results/fields.h"
#include "reports/results/file.h"
#include "reports/results/status.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

using Json = nlohmann::json;

constexpr std::array role_names{"effect", "headline", "unit", "ceiling"};
constexpr std::array outcome_names{"found", "everything", "nothing", "unconfirmed"};

// The first release stored no role.
Role released_role(const std::string& pass) {
  if (pass == "read" || pass == "write" || pass == "atomics" || pass == "dispatch") return Role::ceiling;
  return pass == "copy" ? Role::unit : pass == "frame" ? Role::headline : Role::effect;
}

void scale_times(BenchmarkRow& row, double scale) {
  for (double* time : {&row.time, &row.time_low, &row.time_high, &row.host_time}) *time *= scale;
  for (double& sample : row.samples) sample *= scale;
  for (Stage& stage : row.stages) stage.time *= scale;
  if (row.budget) row.budget->limit *= scale;
  if (row.fit) {
    for (double& time : row.fit->times) time *= scale;
  }
  if (row.timeline) {
    for (double& time : row.timeline->times) time *= scale;
  }
  if (row.sustained) {
    for (double& time : row.sustained->times) time *= scale;
    for (double* time : {&row.sustained->first, &row.sustained->last, &row.sustained->last_high})
      *time *= scale;
  }
}

// Version 0.1 called a failure a flake if it came only once, though the user had not listed it.
void correct_flake(Status& status, const std::string& message) {
  for (const Status failure : {Status::fail, Status::crash, Status::timeout}) {
    if (status == Status::flake && message.starts_with(fmt::format("{} in ", status_name(failure))))
      status = failure;
  }
}

// Keeps the keys in the order of visit_fields. The whole file has one record a line, which suits diff and
// grep.
class JsonWriter {
 public:
  template <typename Record>
  static std::string text(const Record& record) {
    JsonWriter writer;
    constexpr bool is_file = std::is_same_v<Record, Results>;
    writer.line_break_ = is_file ? "\n" : "";
    if constexpr (std::is_same_v<Record, BenchmarkRow>) {
      BenchmarkRow stored = record;
      if (has_wrong_output(stored)) scale_times(stored, 1e3);  // to the unit that visit_fields names
      visit_fields(writer, stored);
    } else {
      visit_fields(writer, record);
    }
    return fmt::format("{{{}}}", join(writer.members_, is_file ? ",\n" : ","));
  }
  static std::string text(const std::string& value) {
    return Json(value).dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  static std::string text(bool value) { return value ? "true" : "false"; }
  static std::string text(std::uint32_t value) { return std::to_string(value); }
  static std::string text(std::uint64_t value) { return std::to_string(value); }
  static std::string text(Status status) { return text(std::string(status_name(status))); }
  static std::string text(Role role) {
    return text(std::string(role_names.at(static_cast<std::size_t>(role))));
  }
  static std::string text(FitOutcome outcome) {
    return text(std::string(outcome_names.at(static_cast<std::size_t>(outcome))));
  }
  static std::string text(double value) {
    if (std::isfinite(value)) return Json(value).dump();
    return std::isnan(value) ? R"("nan")" : fmt::format(R"("{}")", value);
  }
  template <typename Value>
  static std::string text(const std::map<std::string, Value>& values) {
    JsonWriter writer;
    for (const auto& [key, value] : values) writer.required(key, value);
    return fmt::format("{{{}}}", join(writer.members_, ","));
  }

  void required(const std::string& key, const auto& value) {
    members_.push_back(text(key) + ':' + text(value));
  }
  template <typename Item>
  void required(const std::string& key, const std::vector<Item>& values) {
    std::vector<std::string> items;
    items.reserve(values.size());
    for (const Item& value : values) items.push_back(line_break_ + text(value));
    members_.push_back(fmt::format("{}:[{}]", text(key), join(items, ",")));
  }
  void required(const std::string& key, const std::set<std::string>& names) {
    required(key, std::vector(names.begin(), names.end()));
  }
  template <typename Value>
  void required(const std::string& key, const std::optional<Value>& value) {
    if (value) required(key, *value);
  }
  void optional(const std::string& key, const auto& value) { required(key, value); }
  void optional(const std::string& key, const Evidence& evidence) {
    if (!evidence.empty()) required(key, evidence);
  }
  void derived(const std::string& key, const auto& value) { required(key, value); }

 private:
  std::vector<std::string> members_;
  std::string line_break_;
};

// A value with its place in the file, for messages.
class JsonReader {
 public:
  JsonReader(const Json& json, std::string place) : json_(json), place_(std::move(place)) {}

  template <typename Record>
  void read(Record& record) const {
    expect(json_.is_object(), "an object");
    visit_fields(*this, record);
    finish(record);
  }
  void read(std::string& value) const {
    expect(json_.is_string(), "a string");
    value = json_.get_ref<const std::string&>();
  }
  void read(bool& value) const {
    expect(json_.is_boolean(), "true or false");
    value = json_.get<bool>();
  }
  template <std::unsigned_integral Whole>
  void read(Whole& value) const {
    expect(json_.is_number_unsigned() && json_.get<std::uint64_t>() <= std::numeric_limits<Whole>::max(),
           "a whole number in range");
    value = static_cast<Whole>(json_.get<std::uint64_t>());
  }
  void read(double& value) const {
    expect(json_.is_number() || json_ == "nan" || json_ == "inf" || json_ == "-inf", "a number");
    value = json_.is_number() ? json_.get<double>() : std::stod(json_.get_ref<const std::string&>());
  }
  void read(Role& role) const {
    std::string name;
    read(name);
    const auto* known = std::ranges::find(role_names, name);
    role = known == role_names.end() ? Role::effect : static_cast<Role>(known - role_names.begin());
  }

  void read(FitOutcome& outcome) const {
    std::string name;
    read(name);
    const auto* known = std::ranges::find(outcome_names, name);
    expect(known != outcome_names.end(), "found, everything, nothing or unconfirmed");
    outcome = static_cast<FitOutcome>(known - outcome_names.begin());
  }
  void read(Status& status) const {
    std::string name;
    read(name);
    status = parse_status(name);
  }
  template <typename Value>
  void read(std::optional<Value>& value) const {
    read(value.emplace());
  }
  template <typename Item>
  void read(std::vector<Item>& items) const {
    expect(json_.is_array(), "a list");
    for (const Json& item : json_) {
      const JsonReader reader(item, fmt::format("{}[{}]", place_, items.size()));
      reader.read(items.emplace_back());
    }
  }
  void read(std::set<std::string>& names) const {
    std::vector<std::string> listed;
    read(listed);
    names = {listed.begin(), listed.end()};
  }
  template <typename Value>
  void read(std::map<std::string, Value>& values) const {
    expect(json_.is_object(), "an object");
    for (const auto& member : json_.get_ref<const Json::object_t&>())
      required(member.first, values[member.first]);
  }

  void required(const std::string& key, auto& value) const {
    const std::string place = place_.empty() ? key : fmt::format("{}.{}", place_, key);
    if (!json_.contains(key)) throw InputError(fmt::format("'{}' is missing", place));
    JsonReader(json_.at(key), place).read(value);
  }
  void optional(const std::string& key, auto& value) const {
    if (json_.contains(key)) required(key, value);
  }
  void derived(std::string_view /*key*/, const auto& /*value*/) const {}

 private:
  void expect(bool holds, std::string_view kind) const {
    if (holds) return;
    throw InputError(
        fmt::format("{} must be {}", place_.empty() ? "the text" : fmt::format("'{}'", place_), kind));
  }

  void finish(auto& /*record*/) const {}
  void finish(Shard& shard) const {
    expect(shard.index >= 1 && shard.index <= shard.count, "an index from 1 to its count");
  }
  void finish(Curve& curve) const { expect(curve.x.size() == curve.y.size(), "as long in x as in y"); }

  void finish(Context& context) const {
    expect(context.refresh.value_or(1) > 0, "at a refresh rate above 0");
    if (json_.contains("open")) return;
    for (const auto& [shader, judged] : context.replacements) {
      if (!judged) context.open.push_back(replacement_entry(shader));
    }
  }
  void finish(Fit& fit) const { expect(fit.tried.size() == fit.times.size(), "a time for each value tried"); }
  void finish(Played& played) const {
    expect(played.fps > 0 && played.peak < played.times.size(),
           "at a rate above 0, with its peak among its times");
  }
  void finish(Sustained& sustained) const {
    expect(!sustained.times.empty() && sustained.seconds.size() == sustained.times.size(),
           "a time for each of its seconds");
  }

  // Brings its times to microseconds.
  void finish(BenchmarkRow& row) const {
    const std::map<std::string, double> units{{"ns", 1e-3}, {"us", 1}, {"ms", 1e3}, {"s", 1e6}};
    std::string unit;
    required("time_unit", unit);
    expect(units.contains(unit), "in a time_unit of ns, us, ms or s");
    scale_times(row, units.at(unit));
    correct_flake(row.status, row.message);
    if (!json_.contains("role")) row.role = released_role(row.pass);
  }
  void finish(CaseResult& result) const { correct_flake(result.status, result.message); }
  void finish(UnmeasuredRow& row) const { correct_flake(row.status, row.reason); }

  const Json& json_;
  std::string place_;
};

// The parser has no limits of its own, and its tree takes tens of times the bytes of the text.
void check_json_limits(std::string_view text) {
  int depth = 0;
  int values = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') in_string = !in_string;
    if (in_string) {
      if (letter == '\\') ++i;
      continue;
    }
    const bool opens = letter == '[' || letter == '{';
    if (letter == ']' || letter == '}') --depth;
    if (opens && ++depth > max_results_depth) {
      throw InputError(fmt::format("it is nested deeper than the limit of {} levels", max_results_depth));
    }
    if ((opens || letter == ',') && ++values > max_results_values) {
      throw InputError(fmt::format("it holds more than the limit of {} values", max_results_values));
    }
  }
}

Json parse_limited(std::string_view text) {
  if (trim(text).empty()) throw InputError("it is empty");
  check_json_limits(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    constexpr std::size_t longest_quote = 200;
    const std::string_view message = error.what();  // "[json.exception...] parse error at line ..."
    throw InputError(fmt::format("it is damaged or not JSON: {}",
                                 printable_line(message.substr(message.find(' ') + 1, longest_quote))));
  }
}

}  // namespace

std::string results_json(const Results& results) {
  // Google Benchmark's tools crash on a row without finite times.
  Results stored = results;
  std::erase_if(stored.benchmarks, [&](const BenchmarkRow& row) {
    if (!has_valid_time(row)) stored.unmeasured.push_back({row.name, Status::fail, "it " + time_defect(row)});
    return !has_valid_time(row);
  });
  return JsonWriter::text(stored) + '\n';
}

Results parse_results(std::string_view json) {
  const Json tree = parse_limited(json);
  if (!tree.contains("format_version"))
    throw InputError("it has no 'format_version', so rainbench did not write it");
  const JsonReader reader(tree, "");
  std::uint64_t version = 0;
  reader.required("format_version", version);
  if (version == 0) throw InputError("there is no format_version 0");
  if (version > std::uint64_t{format_version}) {
    throw InputError(
        fmt::format("its format_version {} is newer than {}, which this build reads; update rainbench",
                    version, format_version));
  }
  Results results;
  reader.read(results);
  return results;
}

template <typename Record>
std::string encode(const Record& record) {
  return JsonWriter::text(record);
}

template <typename Record>
Record decode(std::string_view line) {
  Record record;
  JsonReader(parse_limited(line), "").read(record);
  return record;
}

template std::string encode(const Context&);
template std::string encode(const BenchmarkRow&);
template std::string encode(const UnmeasuredRow&);
template std::string encode(const CaseResult&);
template std::string encode(const Picture&);
template Context decode(std::string_view);
template BenchmarkRow decode(std::string_view);
template UnmeasuredRow decode(std::string_view);
template CaseResult decode(std::string_view);
template Picture decode(std::string_view);

std::string valid_utf8(std::string_view text) {
  return Json::parse(std::string_view(JsonWriter::text(std::string(text)))).get<std::string>();
}

}  // namespace rainbench::reports
