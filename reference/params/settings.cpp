#include "reference/params/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/error.h"
#include "support/text.h"

namespace rainbench {
namespace {

template <class Member>
constexpr bool is_vector = std::is_same_v<Member, Vec2> || std::is_same_v<Member, Vec3>;

std::vector<double> numbers_of(const Field& field) {
  return std::visit(
      []<class Member>(const Member* member) -> std::vector<double> {
        if constexpr (is_vector<Member>) {
          return {member->begin(), member->end()};
        } else {
          return {static_cast<double>(*member)};
        }
      },
      field.member);
}

void set_numbers(const Field& field, const std::vector<double>& numbers) {
  std::visit(
      [&]<class Member>(Member* member) {
        if constexpr (is_vector<Member>) {
          std::ranges::copy(numbers, member->begin());
        } else if constexpr (std::is_same_v<Member, double>) {
          *member = numbers[0];
        } else {
          *member = static_cast<Member>(static_cast<std::uint32_t>(numbers[0]));
        }
      },
      field.member);
}

// For a field whose numbers 0 and 1 go by names.
std::vector<std::string> words_of(const Field& field) {
  if (std::holds_alternative<bool*>(field.member)) return {"false", "true"};
  if (std::holds_alternative<Precipitation*>(field.member)) return {"rain", "snow"};
  return {};
}

std::string numbers_text(const std::vector<double>& numbers) {
  std::vector<std::string> parts(numbers.size());
  std::ranges::transform(numbers, parts.begin(), [](double number) { return fmt::format("{}", number); });
  return join(parts, ",");
}

Parameter describe_field(const Field& field) {
  const std::vector<double> numbers = numbers_of(field);
  Parameter parameter{.name = field.name,
                      .help = field.help,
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
  throw InputError(fmt::format("parameter {}={} is out of range: it must be {}", field.name, value,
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
    throw InputError(fmt::format("parameter {}={} needs {}", field.name, text,
                                 needed == 1 ? "one number, with a point for decimals"
                                             : fmt::format("{} numbers with commas between them", needed)));
  }
  std::vector<double> numbers(parts.size());
  std::ranges::transform(parts, numbers.begin(), [&](const std::string& part) {
    return parse_number(part, "parameter " + field.name);
  });
  if (!in_range(field, numbers)) throw_out_of_range(field, text);
  return numbers;
}

}  // namespace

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
    const auto field = std::ranges::find(fields, name, &Field::name);
    if (field == fields.end()) {
      std::vector<std::string> names(fields.size());
      std::ranges::transform(fields, names.begin(), &Field::name);
      throw_unknown("parameter", name, names);
    }
    set_numbers(*field, parse_value(*field, text));
  }
}

void check_ranges(const Fields& fields) {
  for (const Field& field : fields) {
    const std::vector<double> numbers = numbers_of(field);
    if (!in_range(field, numbers)) throw_out_of_range(field, numbers_text(numbers));
  }
}

std::vector<Parameter> describe(const Fields& fields) {
  std::vector<Parameter> parameters(fields.size());
  std::ranges::transform(fields, parameters.begin(), describe_field);
  return parameters;
}

}  // namespace rainbench
