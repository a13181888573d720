#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <span>

#include "reports/results/escape.h"
#include "reports/results/file.h"
#include "reports/results/groups.h"
#include "reports/results/status.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

using Json = nlohmann::json;

template <typename Items>
concept List = std::same_as<Items, std::vector<typename Items::value_type>> ||
               std::same_as<Items, std::set<std::string>>;

constexpr std::array role_names{"effect", "headline", "unit", "ceiling"};
constexpr std::array outcome_names{"found", "everything", "nothing", "unconfirmed"};

// The first release stored no role.
const std::map<std::string, Role> released_roles{{"frame", Role::headline},  {"copy", Role::unit},
                                                 {"read", Role::ceiling},    {"write", Role::ceiling},
                                                 {"atomics", Role::ceiling}, {"dispatch", Role::ceiling}};

void scale_times(BenchmarkRow& row, double scale) {
  const auto scale_each = [&](auto&... times) { ((times *= scale), ...); };
  scale_each(row.time, row.time_low, row.time_high, row.host_time);
  std::ranges::for_each(row.samples, scale_each);
  for (Stage& stage : row.stages) scale_each(stage.time);
  if (row.budget) scale_each(row.budget->limit);
  if (row.fit) std::ranges::for_each(row.fit->times, scale_each);
  if (row.timeline) std::ranges::for_each(row.timeline->times, scale_each);
  if (row.sustained) {
    std::ranges::for_each(row.sustained->times, scale_each);
    scale_each(row.sustained->first, row.sustained->last, row.sustained->last_high);
  }
}

// Version 0.1 called a failure a flake if it came only once, though the user had not listed it.
void correct_flake(Status& status, const std::string& message) {
  for (const Status failure : {Status::fail, Status::crash, Status::timeout}) {
    if (status == Status::flake && message.starts_with(fmt::format("{} in ", status_name(failure))))
      status = failure;
  }
}

void visit_keys(auto& io, auto& record) { record.keys(io); }

void visit_keys(auto& io, Sketch& sketch) {
  io.required("digest, pixels, colour, alpha", sketch.digest, sketch.pixels, sketch.colour, sketch.alpha);
  io.required("input_psnr, input_error", sketch.input_psnr, sketch.input_error);
}

// Google Benchmark's keys come first.
void visit_keys(auto& io, BenchmarkRow& row) {
  const bool wrong = has_wrong_output(row);
  const auto per_second = [&](std::uint64_t amount) {
    return row.time > 0 ? static_cast<double>(amount) / row.time * (wrong ? 1e9 : 1e6) : 0.0;
  };
  io.required("name", row.name).derived("run_name", row.name).derived("run_type", "iteration");
  io.derived("repetitions", 1U).derived("repetition_index", 0U).derived("threads", 1U);
  io.derived("iterations", std::uint64_t{row.repeats} * row.samples.size());
  io.required("real_time, cpu_time", row.time, row.host_time);
  // Its compare.py ignores error_occurred, but sets no row against one in another unit.
  io.derived("time_unit", wrong ? "ns" : "us");
  if (wrong) io.derived("error_occurred", true).derived("error_message", row.message);
  io.derived("bytes_per_second", per_second(row.bytes_read + row.bytes_written));
  io.derived("items_per_second", per_second(row.items)).optional("label", row.label);
  row.keys(io);
}

// The whole file has one record a line, which suits diff and grep.
class JsonWriter {
 public:
  template <typename Record>
  static std::string text(Record record) {
    constexpr bool is_file = std::is_same_v<Record, Results>;
    JsonWriter writer;
    writer.line_break_ = is_file ? "\n" : "";
    if constexpr (std::is_same_v<Record, BenchmarkRow>) {
      if (has_wrong_output(record)) scale_times(record, 1e3);  // to the unit that its keys name
    }
    visit_keys(writer, record);
    return fmt::format("{{{}}}", join(writer.members_, is_file ? ",\n" : ","));
  }
  static std::string text(const std::string& value) {
    return Json(value).dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  static std::string text(const char* value) { return text(std::string(value)); }
  static std::string text(std::integral auto value) { return fmt::format("{}", value); }
  static std::string text(Status status) { return text(status_name(status)); }
  static std::string text(Role role) { return text(role_names.at(static_cast<std::size_t>(role))); }
  static std::string text(FitOutcome end) { return text(outcome_names.at(static_cast<std::size_t>(end))); }
  static std::string text(double value) {
    if (std::isfinite(value)) return Json(value).dump();
    return std::isnan(value) ? R"("nan")" : fmt::format(R"("{}")", value);
  }
  template <typename Value>
  static std::string text(const std::map<std::string, Value>& values) {
    const auto member = [](const auto& pair) { return text(pair.first) + ':' + text(pair.second); };
    return fmt::format("{{{}}}", join(each(values, member), ","));
  }

  JsonWriter& required(std::string_view keys, const auto&... values) {
    const std::vector<std::string> names = split(keys, ',');
    auto name = names.begin();
    (add(*name++, values), ...);
    return *this;
  }
  JsonWriter& optional(std::string_view keys, const auto&... values) { return required(keys, values...); }
  JsonWriter& derived(std::string_view key, const auto& value) { return required(key, value); }
  void expect(bool /*holds*/, std::string_view /*kind*/) const {}

 private:
  void add(const std::string& key, const auto& value) { members_.push_back(text(key) + ':' + text(value)); }
  void add(const std::string& key, const List auto& items) {
    const auto line = [&](const auto& item) { return line_break_ + text(item); };
    members_.push_back(fmt::format("{}:[{}]", text(key), join(each(items, line), ",")));
  }
  template <typename Value>
  void add(const std::string& key, const std::optional<Value>& value) {
    if (value) add(key, *value);
  }
  void add(const std::string& key, const Evidence& evidence) {
    if (!evidence.empty()) members_.push_back(text(key) + ':' + text(evidence));
  }

  std::vector<std::string> members_;
  std::string line_break_;
};

// A value with its place in the file, for messages.
class JsonReader {
 public:
  explicit JsonReader(const Json& json) : json_(json) {}

  template <typename Record>
  void read(Record& record) const {
    expect(json_.is_object(), "an object");
    visit_keys(*this, record);
    bring_up_to_date(record);
  }
  void read(std::string& value) const { value = text(); }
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
    const auto* known = std::ranges::find(role_names, text());
    role = known == role_names.end() ? Role::effect : static_cast<Role>(known - role_names.begin());
  }
  void read(FitOutcome& outcome) const {
    const auto* known = std::ranges::find(outcome_names, text());
    expect(known != outcome_names.end(), "found, everything, nothing or unconfirmed");
    outcome = static_cast<FitOutcome>(known - outcome_names.begin());
  }
  void read(Status& status) const { status = parse_status(text()); }
  template <typename Value>
  void read(std::optional<Value>& value) const {
    read(value.emplace());
  }
  template <List Items>
  void read(Items& items) const {
    expect(json_.is_array(), "a list");
    for (std::size_t i = 0; i < json_.size(); ++i) {
      typename Items::value_type item{};
      JsonReader(json_[i], this, i).read(item);
      items.insert(items.end(), std::move(item));
    }
  }
  template <typename Value>
  void read(std::map<std::string, Value>& values) const {
    expect(json_.is_object(), "an object");
    for (const auto& member : json_.get_ref<const Json::object_t&>())
      read_key(member.first, values[member.first]);
  }

  const JsonReader& required(std::string_view keys, auto&... values) const {
    const std::vector<std::string> names = split(keys, ',');
    auto name = names.begin();
    (read_key(*name++, values), ...);
    return *this;
  }
  void optional(std::string_view keys, auto&... values) const {
    const std::vector<std::string> names = split(keys, ',');
    auto name = names.begin();
    (read_key(*name++, values, false), ...);
  }
  const JsonReader& derived(std::string_view /*key*/, const auto& /*value*/) const { return *this; }
  void expect(bool holds, std::string_view kind) const {
    if (!holds)
      throw InputError(
          fmt::format("{} must be {}", parent_ == nullptr ? "the text" : "'" + place() + "'", kind));
  }

 private:
  using Step = std::variant<std::string_view, std::size_t>;  // a key or an index

  JsonReader(const Json& json, const JsonReader* parent, Step step)
      : json_(json), parent_(parent), step_(step) {}

  // Only for a message, since a history reads millions of values.
  [[nodiscard]] std::string place() const {
    if (parent_ == nullptr) return {};
    const std::string outer = parent_->place();
    if (const auto* index = std::get_if<std::size_t>(&step_)) return fmt::format("{}[{}]", outer, *index);
    return fmt::format("{}{}{}", outer, outer.empty() ? "" : ".", std::get<std::string_view>(step_));
  }
  [[nodiscard]] const std::string& text() const {
    expect(json_.is_string(), "a string");
    return json_.get_ref<const std::string&>();
  }
  void read_key(const std::string& key, auto& value, bool needed = true) const {
    if (const auto found = json_.find(key); found != json_.end())
      return JsonReader(*found, this, key).read(value);
    if (needed) throw InputError(fmt::format("'{}' is missing", JsonReader(json_, this, key).place()));
  }

  // All that is known of earlier releases' files, and of other units of time.
  void bring_up_to_date(auto& /*record*/) const {}
  void bring_up_to_date(Context& context) const {
    context.timeline_in_job = context.version.starts_with("0.1.");
    if (json_.contains("open")) return;
    for (const auto& [shader, judged] : context.replacements) {
      if (!judged) context.open.push_back(replacement_entry(shader));
    }
  }
  void bring_up_to_date(BenchmarkRow& row) const {
    const std::map<std::string, double> units{{"ns", 1e-3}, {"us", 1}, {"ms", 1e3}, {"s", 1e6}};
    std::string unit;
    required("time_unit", unit);
    expect(units.contains(unit), "in a time_unit of ns, us, ms or s");
    scale_times(row, units.at(unit));
    correct_flake(row.status, row.message);
    if (!json_.contains("role") && released_roles.contains(row.pass)) row.role = released_roles.at(row.pass);
  }
  void bring_up_to_date(CaseResult& result) const { correct_flake(result.status, result.message); }
  void bring_up_to_date(UnmeasuredRow& row) const { correct_flake(row.status, row.reason); }

  const Json& json_;
  const JsonReader* parent_ = nullptr;
  Step step_;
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
    // Over pointers, the linker would take the parser of a folder that is not optimised.
    const std::span letters(text);
    return Json::parse(letters.begin(), letters.end());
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
  return JsonWriter::text(std::move(stored)) + '\n';
}

Results parse_results(std::string_view json) {
  const Json tree = parse_limited(json);
  if (!tree.contains("format_version"))
    throw InputError("it has no 'format_version', so rainbench did not write it");
  const JsonReader reader(tree);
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

std::string encode(const std::variant<Context, BenchmarkRow, UnmeasuredRow, CaseResult, Picture>& record) {
  return std::visit([](const auto& one) { return JsonWriter::text(one); }, record);
}

template <typename Record>
Record decode(std::string_view line) {
  Record record;
  JsonReader(parse_limited(line)).read(record);
  return record;
}

template Context decode(std::string_view);
template BenchmarkRow decode(std::string_view);
template UnmeasuredRow decode(std::string_view);
template CaseResult decode(std::string_view);
template Picture decode(std::string_view);

std::string valid_utf8(std::string_view text) {
  return Json::parse(std::string_view(JsonWriter::text(std::string(text)))).get<std::string>();
}

}  // namespace rainbench::reports
