#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "reports/results/results.h"

namespace rainbench::reports {

// Only a ledger can make one that passes.
class Verdict {
 public:
  [[nodiscard]] bool passed() const { return passed_; }

  std::string reason;          // "2 cases failed, 1 row over budget", or what passed
  bool only_compiled = false;  // perhaps for a GPU that is absent, which must never be said to pass

 private:
  friend class Ledger;
  bool passed_ = false;
};

// What a command must show, and what it has shown. It passes only if every entry is closed and one at least
// is ticked, so a feature that forgets its entry fails. Naming an entry in any call enters it.
class Ledger {
 public:
  Ledger();

  // It stays open, for its own reason, until one of the calls below.
  void require(const Entry& entry) { raise(entry, State::required); }

  // It was judged, and holds, or the user has listed its failure.
  void tick(const Entry& entry) { raise(entry, State::ticked); }

  // It need not be judged: the user has waived it, or only the suite chose it and the device cannot run it.
  void excuse(const Entry& entry) { raise(entry, State::excused); }

  // It stays open for its reason, whatever else is said of it.
  void fail(const Entry& entry) { raise(entry, State::failed); }

  // Another shard may judge it. It does not fail this one, and is stored as open.
  void defer(const Entry& entry) { raise(entry, State::deferred); }

  // The open ones include the deferred. The unjudged ones are required, and no more is known of them.
  [[nodiscard]] std::vector<Entry> open() const {
    return in({State::required, State::deferred, State::failed});
  }
  [[nodiscard]] std::vector<Entry> unjudged() const { return in({State::required}); }
  [[nodiscard]] std::vector<Entry> failed() const { return in({State::failed}); }
  [[nodiscard]] bool is_ticked(const Entry& entry) const;

  // Its reason is what is open; or else `summary`, if anything is ticked.
  [[nodiscard]] Verdict verdict(const std::string& summary,
                                const std::string& if_none_ticked = "nothing was judged") const;

 private:
  // A later one overrides an earlier.
  enum class State { required, deferred, excused, ticked, failed };
  using Key = std::pair<std::string, std::string>;

  void raise(const Entry& entry, State state);
  [[nodiscard]] std::vector<Entry> in(std::initializer_list<State> states) const;

  std::map<Key, std::pair<State, std::string>> entries_;  // with their reasons
};

// "2 cases failed, lens_plain never ran in a judged case or row"
std::string describe(std::span<const Entry> entries);

// "PASS", "FAIL" or "COMPILED".
std::string verdict_word(const Verdict& verdict);

// The word, and then the reason.
std::string verdict_line(const Verdict& verdict);

}  // namespace rainbench::reports
