#pragma once

#include <array>
#include <string>

namespace rainbench::reports {

// One thing that a command must show before it may pass.
struct Entry {
  std::string kind;  // text, so that the kinds of a later release stay open in this one
  std::string name;
  std::string reason;  // why it is open, while it is; it reads on from the name

  void keys(auto& io) { io.required("kind, name, reason", kind, name, reason); }
};

namespace kinds {

inline constexpr const char* run = "run";  // the command as a whole
inline constexpr const char* test = "case";
inline constexpr const char* row = "row";
inline constexpr const char* budget = "budget";  // by its row's name
inline constexpr const char* shader = "shader";  // that is only compiled

// What the user gave.
inline constexpr const char* replacement = "replacement";
inline constexpr const char* pass = "pass";
inline constexpr const char* timed_pass = "timed-pass";
inline constexpr const char* picture = "picture";  // against the base's
inline constexpr const char* timeline = "timeline";
inline constexpr const char* fit = "fit";

// A verdict counts these, and names the others.
inline constexpr std::array counted{test, row, budget, shader};

// Any shard of a run may tick these.
inline constexpr std::array shared_by_shards{replacement, pass, timeline, timed_pass};

}  // namespace kinds

inline Entry replacement_entry(const std::string& shader) {
  return {kinds::replacement, shader, "never ran in a judged case or row"};
}

}  // namespace rainbench::reports
