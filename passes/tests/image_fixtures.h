#pragma once

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <filesystem>
#include <random>
#include <string>

#include "passes/inputs/image_files.h"
#include "support/error.h"
#include "support/files.h"

namespace rainbench {

// Gives each test an empty folder, whose name has a space and an accent.
class ImageFolderTest : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder); }

  static std::filesystem::path sample(const std::string& name) {
    return std::filesystem::path(RAINBENCH_TEST_IMAGES) / name;
  }
  static std::string sample_bytes(const std::string& name) { return read_file(sample(name), 1 << 20); }

  [[nodiscard]] std::filesystem::path saved(const std::string& name, std::string_view bytes) const {
    write_file(folder / name, bytes);
    return folder / name;
  }

  template <class Action>
  static std::string refusal_of(Action action) {
    try {
      action();
    } catch (const InputError& error) {
      return error.what();
    }
    return "nothing was refused";
  }

  static long peak_mebibytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
  }

  std::string notes, warnings;
  const Remarks remarks{[this](const std::string& text) { notes += text; },
                        [this](const std::string& text) { warnings += text; }};
  const std::filesystem::path folder =
      testing::TempDir() + "/rainy café " + std::to_string(std::random_device{}());
};

}  // namespace rainbench
