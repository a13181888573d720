#include "reference/params/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/error.h"
#include "support/text.h"

namespace rainbench {
namespace {

// Lets `visit` read and change each number of the member, as a double.
void each_number(const Field& field, const auto& visit) {
  std::visit(
      [&]<class Member>(Member* member) {
        if constexpr (std::ranges::range<Member>) {
          std::ranges::for_each(*member, visit);
        } else if constexpr (std::is_same_v<Member, double>) {
          visit(*member);
        } else {
          auto number = static_cast<double>(*member);
          visit(number);
          *member = static_cast<Member>(static_cast<std::uint32_t>(number));
        }
      },
      field.member);
}

std::vector<double> numbers_of(const Field& field) {
  std::vector<double> numbers;
  each_number(field, [&](double number) { numbers.push_back(number); });
  return numbers;
}

// For a field whose numbers 0 and 1 go by names.
std::vector<std::string> words_of(const Field& field) {
  if (std::holds_alternative<bool*>(field.member)) return {"false", "true"};
  if (std::holds_alternative<Precipitation*>(field.member)) return {"rain", "snow"};
  return {};
}

std::string numbers_text(const std::vector<double>& numbers) {
  return join(mapped(numbers, [](double number) { return fmt::format("{}", number); }), ",");
}

Parameter describe_field(const Field& field) {
  const std::vector<double> numbers = numbers_of(field);
  Parameter parameter{.name = field.full_name(),
                      .help = std::string(field.help),
                      .components = numbers.size(),
                      .min = field.min,
                      .max = field.max,
                      .choices = words_of(field),
                      .value = numbers_text(numbers)};
  if (!parameter.choices.empty()) {
    parameter.kind =
        std::holds_alternative<bool*>(field.member) ? ParameterKind::flag : ParameterKind::choice;
    parameter.value = parameter.choices.at(static_cast<std::size_t>(numbers[0]));
  } else if (field.ends_only) {
    parameter.kind = ParameterKind::choice;
    parameter.choices = {numbers_text({field.min}), numbers_text({field.max})};
  } else if (std::holds_alternative<std::uint32_t*>(field.member)) {
    parameter.kind = ParameterKind::whole;
  }
  return parameter;
}

[[noreturn]] void throw_out_of_range(const Field& field, std::string_view value) {
  throw InputError(fmt::format("parameter {}={} is out of range: it must be {}", field.full_name(), value,
                               range_text(describe_field(field))));
}

bool in_range(const Field& field, const std::vector<double>& numbers) {
  const bool whole = std::holds_alternative<std::uint32_t*>(field.member);
  return std::ranges::all_of(numbers, [&](double number) {
    if (field.ends_only) return number == field.min || number == field.max;
    return number >= field.min && number <= field.max && (!whole || number == std::floor(number));
  });
}

std::vector<double> parse_value(const Field& field, const std::string& text) {
  if (const std::vector<std::string> words = words_of(field); !words.empty()) {
    const std::string word = to_lower(trim(text));
    const bool flag = std::holds_alternative<bool*>(field.member);
    if (word == words[0] || (flag && word == "0")) return {0};
    if (word == words[1] || (flag && word == "1")) return {1};
    throw_out_of_range(field, text);
  }
  const std::vector<std::string> parts = split(text, ',');
  if (const std::size_t needed = numbers_of(field).size(); parts.size() != needed) {
    throw InputError(fmt::format("parameter {}={} needs {}", field.full_name(), text,
                                 needed == 1 ? "one number, with a point for decimals"
                                             : fmt::format("{} numbers with commas between them", needed)));
  }
  std::vector<double> numbers = mapped(
      parts, [&](const std::string& part) { return parse_number(part, "parameter " + field.full_name()); });
  if (!in_range(field, numbers)) throw_out_of_range(field, text);
  return numbers;
}

}  // namespace

bool Field::clamp() const {
  bool moved = false;
  each_number(*this, [&](double& number) {
    const double nearer_end = number > (min + max) / 2 ? max : min;
    if (number == nearer_end || (!ends_only && number >= min && number <= max)) return;
    number = nearer_end;
    moved = true;
  });
  return moved;
}

void assign(Settings& settings, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string_view name = trim(assignment.substr(0, equals));
  if (equals == std::string_view::npos || name.empty()) {
    throw InputError(fmt::format("'{}' is not name=value", assignment));
  }
  settings[std::string(name)] = trim(assignment.substr(equals + 1));
}

std::string range_text(const Parameter& parameter) {
  if (!parameter.choices.empty()) return join(parameter.choices, " or ");
  return fmt::format("{} to {}{}", parameter.min, parameter.max,
                     parameter.kind == ParameterKind::whole ? ", whole"
                     : parameter.components > 1             ? " each"
                                                            : "");
}

void apply_settings(const Fields& fields, const Settings& settings) {
  for (const auto& [name, text] : settings) {
    const Field& field = find_named(fields, "parameter", name, &Field::full_name);
    const std::vector<double> numbers = parse_value(field, text);
    auto next = numbers.begin();
    each_number(field, [&](double& number) { number = *next++; });
  }
}

void check_ranges(const Fields& fields) {
  for (const Field& field : fields) {
    const std::vector<double> numbers = numbers_of(field);
    if (!in_range(field, numbers)) throw_out_of_range(field, numbers_text(numbers));
  }
}

std::vector<Parameter> describe(const Fields& fields) { return mapped(fields, describe_field); }

}  // namespace rainbench
