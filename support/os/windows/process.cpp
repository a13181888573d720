#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <map>
#include <mutex>

#include "support/error.h"
#include "support/os/native.h"
#include "support/os/terminal.h"
#include "support/os/windows/pipe.h"

namespace rainbench::os::native {
namespace {

// Holds the number of the child's inherited handle.
constexpr const char* channel_variable = "RAINBENCH_CHANNEL";
HANDLE parent_channel = nullptr;

// Windows wants it sorted, and ignores the case of names.
std::wstring environment_block(const std::vector<std::string>& added) {
  std::map<std::wstring, std::wstring> entries;
  const auto put = [&](const std::wstring& entry) {
    std::wstring name = entry.substr(0, entry.find(L'=', 1));
    CharUpperW(name.data());
    entries[name] = entry;
  };
  wchar_t* ours = GetEnvironmentStringsW();
  for (const wchar_t* entry = ours; *entry != L'\0'; entry += std::wcslen(entry) + 1) put(entry);
  FreeEnvironmentStringsW(ours);
  for (const std::string& entry : added) put(widen(entry));
  std::wstring block;
  for (const auto& [name, entry] : entries) block += entry + L'\0';
  return block;
}

// Closing the job kills all that is in it, and a crash there shows no dialog.
Handle make_job(std::optional<std::size_t> most_memory) {
  Handle job = own(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  if (most_memory) limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_PROCESS_MEMORY;
  limits.ProcessMemoryLimit = most_memory.value_or(0);
  if (!job || !SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits))
    throw std::system_error(last_error(), "cannot start a child");
  return job;
}

}  // namespace

struct Process::Handles {
  Handle job;
  Handle process;
  Pipe channel;
  Pipe printed;
};

Process::Process(const std::vector<std::string>& command, const std::vector<std::string>& environment,
                 std::optional<std::size_t> most_memory)
    : handles_(std::make_unique<Handles>()) {
  handles_->job = make_job(most_memory);
  std::filesystem::path program = widen(command.front());
  if (std::error_code ignored; !std::filesystem::exists(program, ignored)) program += ".exe";
  std::wstring line;
  for (const std::string& word : command) line += widen((line.empty() ? "" : " ") + shell_word(word));

  // A child that another thread started meanwhile would inherit these ends, and hold them open.
  static std::mutex starting;
  const std::scoped_lock alone(starting);
  const Handle its_channel = handles_->channel.open();
  const Handle its_output = handles_->printed.open();
  std::vector<std::string> added = environment;
  added.push_back(fmt::format("{}={}", channel_variable, HandleToLong(its_channel.get())));
  std::wstring block = environment_block(added);

  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdOutput = its_output.get(),
                       .hStdError = its_output.get()};
  PROCESS_INFORMATION started{};
  // Without a console it gets no Ctrl-C. It is suspended until it is in the job.
  if (!CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                      DETACHED_PROCESS | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, block.data(), nullptr,
                      &startup, &started)) {
    throw InputError(fmt::format("cannot run '{}': {}", command.front(), last_error().message()));
  }
  handles_->process = own(started.hProcess);
  const Handle thread = own(started.hThread);
  if (!AssignProcessToJobObject(handles_->job.get(), started.hProcess)) {
    const std::error_code error = last_error();
    TerminateProcess(started.hProcess, 1);
    throw std::system_error(error, "cannot start a child");
  }
  ResumeThread(thread.get());
}

Process::~Process() = default;

void Process::write(std::string_view bytes) { handles_->channel.write(bytes); }

void Process::stop_writing() { handles_->channel.close(); }

void Process::read(int milliseconds, std::string& sent, std::string& printed) {
  const std::array arrivals{handles_->channel.arrival(), handles_->printed.arrival()};
  WaitForMultipleObjects(arrivals.size(), arrivals.data(), FALSE, milliseconds);
  handles_->channel.append_to(sent);
  handles_->printed.append_to(printed);
}

bool Process::channel_is_open() const { return static_cast<bool>(handles_->channel); }

void Process::kill() { TerminateJobObject(handles_->job.get(), ERROR_PROCESS_ABORTED); }

bool Process::has_ended() const { return WaitForSingleObject(handles_->process.get(), 0) == WAIT_OBJECT_0; }

std::optional<Child::Ending> Process::reap() {
  DWORD status = 0;
  if (!has_ended() || !GetExitCodeProcess(handles_->process.get(), &status)) return std::nullopt;
  if (status == ERROR_PROCESS_ABORTED) return {{std::nullopt, "was killed"}};
  constexpr DWORD first_exception = 0x80000000;
  if (status >= first_exception)
    return {{std::nullopt, fmt::format("was ended by exception 0x{:X}", status)}};
  return {{static_cast<int>(status), fmt::format("exited with status {}", status)}};
}

bool open_parent_channel() {
  const char* number = std::getenv(channel_variable);
  if (number == nullptr) return false;
  parent_channel = LongToHandle(std::strtol(number, nullptr, 10));
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  return GetFileType(parent_channel) == FILE_TYPE_PIPE &&
         SetHandleInformation(parent_channel, HANDLE_FLAG_INHERIT, 0);
}

void write_to_parent(std::string_view bytes) {
  DWORD count = 0;
  WriteFile(parent_channel, bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr);
}

bool read_from_parent(std::string& text) {
  std::array<char, 1 << 16> block{};
  DWORD count = 0;
  if (!ReadFile(parent_channel, block.data(), block.size(), &count, nullptr)) return false;
  text.append(block.data(), count);
  return true;
}

}  // namespace rainbench::os::native
