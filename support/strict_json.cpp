#include "support/strict_json.h"

#include <fmt/core.h>

#include <set>

#include "support/error.h"

namespace rainbench {

// The parser alone would take any depth and length, and silently keep the last of two equal keys.
nlohmann::json parse_strictly(std::string_view text, int most_depth, std::size_t most_entries) {
  using Event = nlohmann::json::parse_event_t;
  struct Container {
    std::size_t entries = 0;
    std::set<std::string> keys;
  };
  std::vector<Container> open(1);
  const auto watch = [&](int depth, Event event, const nlohmann::json& value) {
    if (depth > most_depth) throw InputError(fmt::format("it nests deeper than the limit of {}", most_depth));
    if (event == Event::object_end || event == Event::array_end) {
      open.pop_back();
    } else if (event == Event::key) {
      if (!open.back().keys.insert(value.get<std::string>()).second)
        throw InputError(fmt::format("the key {} is given twice", value.dump()));
    } else if (++open.back().entries > most_entries) {
      throw InputError(fmt::format("a list or object is over the limit of {} entries", most_entries));
    } else if (event != Event::value) {
      open.emplace_back();
    }
    return true;
  };
  try {
    return nlohmann::json::parse(text, watch, true, true);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(fmt::format("it is not JSON in UTF-8: {}", message.substr(message.find("] ") + 2)));
  }
}

}  // namespace rainbench
