#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <optional>
#include <string>

#include "runner/output/console.h"
#include "runner/run/journal.h"
#include "support/files.h"
#include "support/os/process.h"

namespace rainbench::cli {

struct Outcome {
  int status = -1;  // as a shell reports it: 128 + N after signal N
  std::string out;
  std::string err;
};

// Runs shell commands in an empty folder of the test's own, with the built `rainbench` first on the PATH.
class ProgramTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = (std::filesystem::temp_directory_path() / "rainbench-test-XXXXXX").string();
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    root_ = pattern;
    std::filesystem::create_directory(root_ / "work");
  }
  void TearDown() override { std::filesystem::remove_all(root_); }

  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return root_ / "work" / name; }
  [[nodiscard]] bool exists(const std::string& name) const { return std::filesystem::exists(path(name)); }
  [[nodiscard]] std::string read(const std::string& name) const { return read_file(path(name), UINT64_MAX); }
  void write(const std::string& name, std::string_view content) const { write_file(path(name), content); }
  void copy_example(const std::string& folder) const {
    std::filesystem::copy(std::filesystem::path(RAINBENCH_EXAMPLES) / folder, path(""));
  }
  [[nodiscard]] reports::Results results(const std::string& name = "rainbench-out") const {
    return read_results_or_journal(path(name));
  }

  [[nodiscard]] Outcome run(const std::string& commands) const {
    const std::string programs = std::filesystem::path(RAINBENCH_EXECUTABLE).parent_path().string();
    const std::string script = "PATH=" + shell_command({programs}) + ":$PATH; " +
                               shell_command({"cd", path("").string()}) +
                               " || exit; exec >../out 2>../err 3>&- </dev/null\n" + commands + "\nexit $?";
    os::Child shell({"/bin/sh", "-c", script});
    const std::optional<int> status = shell.finish(std::chrono::minutes(10)).exit_status;
    return {status.value_or(-1), read("../out"), read("../err")};
  }

  // Runs the commands, and fails the test unless they end with this status.
  Outcome expect_exit(int status, const std::string& commands) const {
    Outcome outcome = run(commands);
    EXPECT_EQ(outcome.status, status) << commands << "\n" << outcome.out << outcome.err;
    return outcome;
  }

 private:
  std::filesystem::path root_;
};

// Commands that put faulty_layer/ over the driver.
inline std::string with_fault(const std::string& fault) {
  return "export VK_ADD_LAYER_PATH=" + shell_command({RAINBENCH_FAULTY_LAYER}) +
         " VK_INSTANCE_LAYERS=VK_LAYER_RAINBENCH_faulty FAULT=" + fault + "; ";
}

// Commands that compile one of a pass's shaders into the folder `mine`, after a sed script has edited it.
inline std::string edit_shader(const std::string& pass, const std::string& shader, const std::string& script,
                               const std::string& include = "") {
  const std::string also = include.empty() ? "" : " kit/source/" + include;
  return "rm -rf kit; rainbench export " + pass +
         " --size 8x8 --out kit >/dev/null && mkdir -p mine && sed -i " + shell_command({script}) +
         " kit/source/*/" + shader + ".comp" + also +
         " && glslc --target-env=vulkan1.1 -I kit/source kit/source/*/" + shader + ".comp -o mine/" + shader +
         ".spv";
}

inline testing::AssertionResult holds(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos)
    return testing::AssertionSuccess() << "found '" << part << "' in:\n" << text;
  return testing::AssertionFailure() << "no '" << part << "' in:\n" << text;
}

}  // namespace rainbench::cli
