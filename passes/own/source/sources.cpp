#include "passes/own/source/sources.h"

#include <fmt/core.h>

#include <algorithm>

#include "passes/own/spirv/validate.h"
#include "support/error.h"
#include "support/files.h"

namespace rainbench::own {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_files = 1024;

std::string copy_name(std::size_t index) { return fmt::format("{}.source", index); }

// Beside the includer if its name is in quotes, and then in each folder. Paths are left for the system to
// follow, since ".." behind a link is not the folder that it seems.
std::optional<fs::path> find_included(std::string_view directive, const fs::path& includer,
                                      std::vector<fs::path> folders) {
  const std::size_t open = directive.find_first_of("\"<"), close = directive.find_last_of("\">");
  if (open >= close || close == std::string_view::npos) return std::nullopt;
  std::string name(directive.substr(open + 1, close - open - 1));
  std::ranges::replace(name, '\\', '/');
  if (directive[open] == '"') folders.insert(folders.begin(), includer.parent_path());
  for (const fs::path& folder : folders) {
    // Engines write "/Engine/Common.ush" for a file below one of their folders.
    for (const fs::path& path : {folder / name, folder / fs::path(name).relative_path()}) {
      if (std::error_code ignored; fs::is_regular_file(path, ignored)) return path;
    }
  }
  return std::nullopt;
}

bool is_pragma_once(const Token& token) {
  return token.directive() == std::vector<std::string_view>{"pragma", "once"};
}

bool has_guard(const Code& code) {
  return std::ranges::any_of(code.tokens(), [](const Token& token) {
    const std::vector<std::string_view> words = token.directive();
    return is_pragma_once(token) || (!words.empty() && words[0].starts_with("if"));
  });
}

}  // namespace

Sources::Sources(const ShaderRequest& request) {
  for (const fs::path& folder : request.include) {
    if (std::error_code ignored; !fs::is_directory(folder, ignored))
      throw InputError(fmt::format("\"include\" names '{}', which is no folder", folder.string()));
  }
  add(request.file, request, {});
}

std::size_t Sources::add(const fs::path& path, const ShaderRequest& request,
                         std::vector<std::size_t> leading) {
  // A link to a file finds its includes beside the link.
  const fs::path identity = fs::weakly_canonical(fs::absolute(path).parent_path()) / path.filename();
  const std::size_t index = std::ranges::find(identities_, identity) - identities_.begin();
  if (index < files.size()) {
    const auto loop = std::ranges::find(leading, index);
    may_be_endless_ |= loop != leading.end() && std::none_of(loop, leading.end(), [&](std::size_t each) {
                         return has_guard(files[each]);
                       });
    return index;
  }
  if (index == most_files) throw InputError(fmt::format("it includes over {} files", most_files));
  Code& code = files.emplace_back(read_text_file(path, max_shader_bytes));
  paths_.push_back(path);
  identities_.push_back(identity);
  leading.push_back(index);
  for (std::size_t at = 0; at < code.tokens().size(); ++at) {
    const std::vector<std::string_view> words = code.tokens()[at].directive();
    if (is_pragma_once(code.tokens()[at])) code.replace(at, "");
    if (words.empty() || words[0] != "include") continue;
    if (const auto found = find_included(code.at(at), path, request.include))
      code.replace(at, fmt::format("#include \"{}\"", copy_name(add(*found, request, leading))));
  }
  return index;
}

bool Sources::has(std::string_view word, std::string_view next) const {
  return std::ranges::any_of(files, [&](const Code& code) { return code.has(word, next); });
}

bool Sources::declares_output() const {
  const auto is_output = [](const Token& token) { return token.global && token.text == "out"; };
  return std::ranges::any_of(files,
                             [&](const Code& code) { return std::ranges::any_of(code.tokens(), is_output); });
}

fs::path Sources::write(const fs::path& folder, const std::string& before, const std::string& after) const {
  for (std::size_t index = 0; index < files.size(); ++index) {
    std::string text = files[index].edited() + '\n';
    // glslc ignores that pragma.
    if (index > 0 && std::ranges::any_of(files[index].tokens(), is_pragma_once))
      text = fmt::format("#ifndef RAINBENCH_{0}\n#define RAINBENCH_{0}\n#line 1\n{1}#endif\n", index, text);
    if (index == 0 && !before.empty()) text = fmt::format("{}\n#line 1\n{}{}", before, text, after);
    write_file(folder / copy_name(index), text);
  }
  return folder / copy_name(0);
}

std::string Sources::restore_names(std::string said, const fs::path& folder) const {
  for (std::size_t index = 0; index < files.size(); ++index) {
    const std::string copy = (folder / copy_name(index)).string(), own = paths_[index].string();
    for (std::size_t at = said.find(copy); at != std::string::npos; at = said.find(copy, at + own.size()))
      said.replace(at, copy.size(), own);
  }
  return said;
}

}  // namespace rainbench::own
