#pragma once

#include <deque>

#include "passes/own/source/request.h"
#include "passes/own/source/tokens.h"

namespace rainbench::own {

// A source and all that it may include, each read once and without a byte-order mark. The compiler is given
// copies, so that they can be edited, and it still decides which of them count.
class Sources {
 public:
  // Throws InputError.
  explicit Sources(const ShaderRequest& request);
  // Of code that has no includes left. It cannot be written.
  explicit Sources(std::string code) { files.emplace_back(std::move(code)); }

  [[nodiscard]] bool has(std::string_view word, std::string_view next = {}) const;
  [[nodiscard]] bool declares_output() const;
  // Whether a file includes one that led to it, and has no guard that ends this.
  [[nodiscard]] bool may_be_endless() const { return may_be_endless_; }

  // Where the files lie, as absolute paths.
  [[nodiscard]] std::vector<std::filesystem::path> places() const { return identities_; }

  // Writes the copies, and gives the first. Its line 1 comes after `before`.
  [[nodiscard]] std::filesystem::path write(const std::filesystem::path& folder, const std::string& before,
                                            const std::string& after) const;
  // The compiler's words, with the files' own names.
  [[nodiscard]] std::string restore_names(std::string said, const std::filesystem::path& folder) const;

  std::deque<Code> files;  // the source comes first

 private:
  std::size_t add(const std::filesystem::path& path, const ShaderRequest& request,
                  std::vector<std::size_t> leading);

  std::vector<std::filesystem::path> paths_;
  std::vector<std::filesystem::path> identities_;
  bool may_be_endless_ = false;
};

}  // namespace rainbench::own
