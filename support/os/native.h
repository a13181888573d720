#pragma once

#include <cstdio>
#include <system_error>

#include "support/os/process.h"

// What posix/ and windows/ each supply to the code that they share. Only this folder includes it.
namespace rainbench::os::native {

// As fopen.
std::FILE* open_file(const std::filesystem::path& path, const char* mode);

// Why no file can be made in this folder, if so.
std::error_code write_refusal(const std::filesystem::path& folder);

// Holds the lock while it lives. Null, with no error, if another has it.
std::shared_ptr<void> lock_folder(const std::filesystem::path& folder, std::error_code& error);

std::uint32_t process_id();

// Starts or stops passing interruptions to note_signal(), which is safe in a handler.
void catch_interrupts(bool catching);
void note_signal(int signal);

// The process behind a Child, with its channel and its standard streams.
class Process {
 public:
  Process(const std::vector<std::string>& command, const std::vector<std::string>& environment,
          std::optional<std::size_t> most_memory);
  ~Process();

  void write(std::string_view bytes);
  void stop_writing();

  // Appends what arrives within the time, on the channel and on the standard streams.
  void read(int milliseconds, std::string& sent, std::string& printed);
  [[nodiscard]] bool channel_is_open() const;

  // Also kills whatever it has started.
  void kill();
  [[nodiscard]] bool has_ended() const;

  // Nothing while it lives. Call it once, after kill().
  std::optional<Child::Ending> reap();

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

// False if this process was not started as a Child.
bool open_parent_channel();
void write_to_parent(std::string_view bytes);

// Waits, and appends. False at the end of the stream.
bool read_from_parent(std::string& text);

}  // namespace rainbench::os::native
