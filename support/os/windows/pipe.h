#pragma once

#include <array>

#include "support/os/windows/win32.h"

namespace rainbench::os {

// Our end of a two-way pipe to a child. It is a named pipe, since a wait on an anonymous one has no time-out.
class Pipe {
 public:
  // Gives the child's end, which is inheritable.
  Handle open();
  void close();
  ~Pipe() { close(); }

  explicit operator bool() const { return pipe_ != nullptr; }

  // Set while there is something for append_to() to do.
  [[nodiscard]] HANDLE arrival() const { return arrival_.get(); }

  // Never waits. Closes the pipe at the end of the stream.
  void append_to(std::string& text);

  void write(std::string_view bytes);

 private:
  void start_reading();

  Handle pipe_;
  Handle arrival_;
  OVERLAPPED reading_{};
  std::array<char, 1 << 16> block_{};
};

}  // namespace rainbench::os
