// Runs on every system, so it uses nothing but support/ and the standard library.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <random>
#include <thread>

#include "support/error.h"
#include "support/files.h"
#include "support/os/folders.h"
#include "support/os/process.h"
#include "support/os/terminal.h"
#include "support/parallel.h"

namespace rainbench::os {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

constexpr const char* foreign = "pluie é 雨 🌧";

void exit_beside_busy_threads() {
  const unsigned cores = std::max(std::thread::hardware_concurrency(), 1U);
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<unsigned> busy = 0;  // MinGW's std::latch sometimes never wakes
  parallel_for(cores, [&](std::size_t) {
    ++busy;
    while (busy < cores) std::this_thread::yield();
    if (std::this_thread::get_id() == caller) std::exit(7);
    std::this_thread::sleep_for(1h);
  });
}

// This program is its own child.
TEST(Puppet, DISABLED_Obeys) {
  prepare_standard_streams();
  Parent parent;
  while (const auto order = parent.receive()) {
    if (order == "exit") std::_Exit(7);
    if (order == "exit in a loop") exit_beside_busy_threads();
    if (order == "hang") std::this_thread::sleep_for(1h);
    if (order == "abort") std::abort();
    if (order == "print") {
      for (const char* piece : {"one\n", "two\n", "three\n"}) std::fputs(piece, stderr);
    }
    if (order == "flood") std::fputs((std::string(1 << 20, 'x') + "end").c_str(), stderr);
    if (order == "variable") parent.send(std::getenv("PUPPET"));
    if (order == "arguments") {
      for (const std::string& word : testing::internal::GetArgvs()) parent.send(word);
    }
    parent.send(*order);
  }
}

std::vector<std::string> puppet() {
  return {own_executable().string(), "--gtest_also_run_disabled_tests", "--gtest_filter=Puppet.*"};
}

Child::Received ask(Child& child, std::string_view order, std::chrono::milliseconds timeout = 60s) {
  child.send(order);
  return child.receive(timeout);
}

TEST(Child, EchoesLinesUnchangedAndEndsWithTheChannel) {
  Child child(puppet());
  for (const std::string& line : {std::string("a\tb\r\x1a"), std::string(), std::string(300000, 'x')})
    EXPECT_EQ(ask(child, line).line, line);
  EXPECT_EQ(child.finish(60s).exit_status, 0);
}

TEST(Child, ExitsWithoutWaitingForTheThreadsOfParallelLoops) {
  Child child(puppet());
  child.send("exit in a loop");
  EXPECT_EQ(child.finish(20s).exit_status, 7);
}

TEST(Child, GetsItsArgumentsAndVariablesWhole) {
  std::vector<std::string> words = puppet();
  words.insert(words.end(), {"", "a b", R"(say \"hi")", R"(C:\a b\)", "*", "^a|b$", foreign});
  Child child(words, {"PUPPET=replaced", std::string("PUPPET=") + foreign});
  child.send("arguments");
  for (const std::string& word : words) EXPECT_EQ(child.receive(60s).line, word);
  child.receive(60s);
  EXPECT_EQ(ask(child, "variable").line, foreign);
}

TEST(Child, HasPrintedEverythingByItsReply) {
  Child child(puppet());
  ask(child, "ready");
  child.take_output();
  ask(child, "print");
  EXPECT_EQ(child.take_output(), "one\ntwo\nthree\n");
  ask(child, "flood");
  EXPECT_EQ(child.take_output(), std::string((1 << 16) - 3, 'x') + "end");
}

TEST(Child, ThatDiesIsSeenToEnd) {
  Child exits(puppet());
  EXPECT_EQ(ask(exits, "exit").event, Child::Event::ended);
  EXPECT_EQ(exits.finish(60s).description, "exited with status 7");
  Child aborts(puppet());
  EXPECT_EQ(ask(aborts, "abort").event, Child::Event::ended);
  EXPECT_NE(aborts.finish(60s).exit_status, 0);
}

TEST(Child, ThatHangsIsKilled) {
  Child child(puppet());
  EXPECT_EQ(ask(child, "hang", 100ms).event, Child::Event::timed_out);
  EXPECT_TRUE(child.finish(0s).description.starts_with("was killed"));
}

TEST(Child, ThatIsMissingIsBadInput) { EXPECT_THROW(Child({"no/such/program"}), InputError); }

class Folder : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder); }

  const fs::path folder = fs::temp_directory_path() / fmt::format("{} {}", foreign, std::random_device()());
};

TEST_F(Folder, KeepsBytesAndReplacesFiles) {
  const fs::path file = folder / "below" / foreign;
  write_file(file, "earlier");
  write_file(file, "a\nb\r\n\x1a.");
  EXPECT_EQ(read_file(file, 100), "a\nb\r\n\x1a.");
  EXPECT_EQ(fs::directory_iterator(file.parent_path())->path().filename().string(), foreign);
  EXPECT_THROW(read_file(file, 3), InputError);
  EXPECT_THROW(read_file(folder, UINT32_MAX), InputError);
  EXPECT_THROW(check_writable(file / "child"), InputError);
  EXPECT_NO_THROW(check_writable(folder / "new" / "child"));
}

TEST_F(Folder, HasOneLockAtATime) {
  {
    const auto lock = lock_folder(folder);
    EXPECT_THROW(lock_folder(folder), InputError);
  }
  EXPECT_TRUE(fs::is_empty(folder));
  EXPECT_NO_THROW(lock_folder(folder));
}

TEST_F(Folder, LetsALiveLogBeReadAndRemoved) {
  fs::create_directories(folder);
  append_line(folder / "log", "one");
  append_line(folder / "log", "two");
  EXPECT_EQ(read_file(folder / "log", 100), "one\ntwo\n");
  fs::remove(folder / "log");
  EXPECT_TRUE(fs::is_empty(folder));
}

}  // namespace
}  // namespace rainbench::os
