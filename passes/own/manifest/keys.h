#pragma once

#include <string>
#include <utility>

#include "support/error.h"

namespace rainbench::own {

// A fault at one place in a manifest: "steps[0].bind.scene: unknown image ...".
struct KeyError : InputError {
  KeyError(std::string place, std::string why)
      : InputError(place + ": " + why), key(std::move(place)), cause(std::move(why)) {}

  std::string key;
  std::string cause;
};

// Runs `work`, and blames `key` for what goes wrong in it.
template <class Work>
auto at_key(const std::string& key, Work work) {
  try {
    return work();
  } catch (const KeyError& inner) {
    throw KeyError(key + '.' + inner.key, inner.cause);
  } catch (const InputError& error) {
    throw KeyError(key, error.what());
  }
}

}  // namespace rainbench::own
