// Preloaded into emulated programs, so that their children are emulated too. The usual way, binfmt_misc,
// needs root and changes the whole machine.
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <string_view>

// It runs between fork and exec, so it must not allocate.
extern "C" int execve(const char* path, char* const* argv, char* const* envp) noexcept {
  if (access(path, X_OK) != 0) return -1;
  std::array<const char*, 1024> words{QEMU, path};
  for (std::size_t i = 1; argv[i] != nullptr; ++i) words.at(i + 1) = argv[i];
  // qemu itself cannot load this library. It gives the variable back to the child, as QEMU_SET_ENV asks.
  std::array<const char*, 1024> variables{};
  for (std::size_t kept = 0; *envp != nullptr; ++envp) {
    if (!std::string_view(*envp).starts_with("LD_PRELOAD=")) variables.at(kept++) = *envp;
  }
  return static_cast<int>(syscall(SYS_execve, QEMU, words.data(), variables.data()));
}
