#include "support/os/windows/pipe.h"

#include <fmt/core.h>

#include <atomic>

namespace rainbench::os {

Handle Pipe::open() {
  static std::atomic<unsigned> pipes = 0;
  const std::wstring name = widen(fmt::format(R"(\\.\pipe\rainbench-{}-{})", GetCurrentProcessId(), pipes++));
  const auto size = static_cast<DWORD>(block_.size());
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  arrival_ = own(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  Handle ours = own(CreateNamedPipeW(
      name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_REJECT_REMOTE_CLIENTS, 1, size, size, 0, nullptr));
  Handle theirs = ours ? own(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inherited,
                                         OPEN_EXISTING, 0, nullptr))
                       : nullptr;
  if (!arrival_ || !theirs) throw std::system_error(last_error(), "cannot make a pipe to a child");
  pipe_ = std::move(ours);
  start_reading();
  return theirs;
}

void Pipe::close() {
  // Until the read is over, Windows may write to our block.
  DWORD count = 0;
  if (pipe_ && CancelIoEx(pipe_.get(), &reading_)) GetOverlappedResult(pipe_.get(), &reading_, &count, TRUE);
  pipe_.reset();
  ResetEvent(arrival());
}

void Pipe::start_reading() {
  reading_ = {.hEvent = arrival()};
  const bool done =
      ReadFile(pipe_.get(), block_.data(), static_cast<DWORD>(block_.size()), nullptr, &reading_);
  if (!done && GetLastError() != ERROR_IO_PENDING) close();
}

// Two reads take all that the pipe holds: the one that was waiting got only the first write.
void Pipe::append_to(std::string& text) {
  for (int reads = 0; reads < 2 && pipe_; ++reads) {
    if (DWORD count = 0; GetOverlappedResult(pipe_.get(), &reading_, &count, FALSE)) {
      text.append(block_.data(), count);
      start_reading();
    } else if (GetLastError() != ERROR_IO_INCOMPLETE) {
      close();
    }
  }
}

void Pipe::write(std::string_view bytes) {
  const Handle written = own(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  OVERLAPPED writing{.hEvent = written.get()};
  DWORD count = 0;
  if (pipe_ && !WriteFile(pipe_.get(), bytes.data(), static_cast<DWORD>(bytes.size()), nullptr, &writing) &&
      GetLastError() == ERROR_IO_PENDING)
    GetOverlappedResult(pipe_.get(), &writing, &count, TRUE);
}

}  // namespace rainbench::os
