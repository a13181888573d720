#include "runner/rules/expectations.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "reports/results/status.h"
#include "runner/output/console.h"
#include "runner/output/errors.h"
#include "support/text.h"

namespace rainbench {
namespace {

using reports::Status;

void for_each_entry(std::string_view text, std::string_view file,
                    const std::function<void(const std::string&)>& use) {
  std::string unified(text);
  if (text.find('\n') == std::string_view::npos) std::ranges::replace(unified, '\r', '\n');
  std::size_t number = 0;
  for (const std::string& line : split(unified, '\n')) {
    ++number;
    const std::string entry(trim(std::string_view(line).substr(0, line.find('#'))));
    if (!entry.empty()) blaming(fmt::format("{}:{}", file, number), [&] { use(entry); });
  }
}

// A spreadsheet quotes fields, pads rows with empty ones, and may part them by semicolons or tabs.
std::vector<std::string> fields_of(std::string line) {
  std::erase(line, '"');
  std::ranges::replace_if(line, [](char letter) { return letter == ';' || letter == '\t'; }, ',');
  std::vector<std::string> fields = split(line, ',');
  std::erase(fields, "");
  return fields;
}

// Ours or deqp-runner's, in any letter case, as the status to expect.
Status status_to_expect(const std::string& word) {
  static const std::map<std::string, Status> statuses{
      {"fail", Status::fail},       {"expectedfail", Status::fail},   {"crash", Status::crash},
      {"timeout", Status::timeout}, {"flake", Status::flake},         {"knownflake", Status::flake},
      {"pass", Status::pass},       {"unexpectedpass", Status::pass}, {"skip", Status::pass},
      {"warn", Status::pass},       {"missing", Status::pass}};
  constexpr std::string_view improved = "unexpectedimprovement(";
  std::string key = to_lower(word);
  if (key.starts_with(improved) && key.ends_with(')'))
    key = key.substr(improved.size(), key.size() - improved.size() - 1);
  return statuses.contains(key) ? statuses.at(key) : reports::parse_status(word);
}

Status expected_status(const Expectations& expectations, const std::string& name) {
  if (any_matches(expectations.flakes, name)) return Status::flake;
  const auto listed = expectations.failures.find(name);
  return listed == expectations.failures.end() ? Status::pass : listed->second;
}

std::string prefixed(const std::string& prefix, const std::string& message) {
  return message.empty() ? prefix : prefix + ": " + message;
}

}  // namespace

void Expectations::warn_of_strangers(const std::vector<std::string>& names) const {
  constexpr std::size_t most_listed = 10;
  const std::set<std::string> known(names.begin(), names.end());
  std::size_t strangers = 0;
  for (const auto& [name, status] : failures) {
    if (known.contains(name) || ++strangers > most_listed) continue;
    print_warning(fmt::format("--expect lists '{}', which is in no suite; the nearest name is '{}'", name,
                              nearest_name(name.substr(0, 200), names)));
  }
  if (strangers > most_listed)
    print_warning(fmt::format("--expect lists {} more such names", strangers - most_listed));
  for (const auto& [flag, patterns] : {std::pair("--skips", &skips), std::pair("--flakes", &flakes)}) {
    for (const Pattern& pattern : *patterns) {
      // Every name, so that a pattern that takes too long is refused before anything runs.
      if (std::ranges::count_if(known, [&](const std::string& name) { return pattern.matches(name); }) == 0)
        print_warning(fmt::format("{} lists '{}', which matches no name in any suite", flag, pattern.text()));
    }
  }
}

bool Expectations::surprised_by(const Outcome& outcome) const {
  const Status expected = expected_status(*this, outcome.task.name);
  return outcome.status != expected && outcome.status != Status::skip && expected != Status::flake;
}

Outcome Expectations::conclude(std::span<const Outcome> outcomes) const {
  const auto surprising = [&](const Outcome& outcome) { return surprised_by(outcome); };
  const auto surprises = std::ranges::count_if(outcomes, surprising);
  if (surprises == 0) {
    const auto failed =
        std::ranges::find_if(outcomes, [](const Outcome& outcome) { return reports::fails(outcome.status); });
    if (failed == outcomes.end()) return outcomes.front();
    Outcome known = *failed;
    const bool flaky = expected_status(*this, known.task.name) == Status::flake;
    known.message = prefixed(
        fmt::format("{}, {}", reports::status_name(known.status), flaky ? "a known flake" : "as expected"),
        known.message);
    known.status = flaky ? Status::flake : Status::expected_fail;
    return known;
  }

  Outcome news = *std::ranges::find_if(outcomes, surprising);
  const Status expected = expected_status(*this, news.task.name);
  const auto usual = std::ranges::find(outcomes, expected, &Outcome::status);
  const bool unmeasured = news.as<reports::UnmeasuredRow>() != nullptr;
  if (usual != outcomes.end()) {
    news.message = prefixed(
        fmt::format("{} in {} of {} runs", reports::status_name(news.status), surprises, outcomes.size()),
        news.message);
    if (!news.result || unmeasured) news.result = usual->result;
  }
  if (usual != outcomes.end() && surprises == 1 && news.status == Status::pass) {
    news.status = Status::flake;
  } else if (expected != Status::pass) {
    news.message = prefixed(fmt::format("listed as {} in the expectations", reports::status_name(expected)),
                            news.message);
    if (news.status == Status::pass) news.status = Status::unexpected_pass;
  }
  return news;
}

void parse_expected(std::string_view text, std::string_view file, ExpectedStatuses& statuses) {
  for_each_entry(text, file, [&](const std::string& line) {
    const std::vector<std::string> fields = fields_of(line);
    if (fields.empty() || (fields.size() > 1 && to_lower(fields[1]) == "status")) return;
    // deqp-runner's results add a duration.
    const bool timed = fields.size() == 3 && fields[2].find_first_not_of("0123456789.") == std::string::npos;
    if (fields.size() != 2 && !timed)
      throw InputError(fmt::format("'{}' is not of the form name,Status", line.substr(0, 200)));
    const Status status = status_to_expect(fields[1]);
    if (status == Status::pass) return;
    if (statuses.try_emplace(fields[0], status).first->second != status) {
      throw InputError(fmt::format("'{}' is listed with two statuses", fields[0]));
    }
  });
}

void parse_patterns(std::string_view text, std::string_view file, std::vector<Pattern>& patterns) {
  for_each_entry(text, file, [&](const std::string& line) { patterns.emplace_back(line, "pattern"); });
}

std::string expected_text(const ExpectedStatuses& statuses) {
  std::string text;
  for (const auto& [name, status] : statuses)
    text += fmt::format("{},{}\n", name, reports::status_name(status));
  return text;
}

}  // namespace rainbench
