#include "runner/output/output_folder.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"
#include "support/os/folders.h"
#include "support/text.h"

namespace rainbench {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_prefix = ".rainbench-";

std::string digest_of_file(const fs::path& path) { return Digest().add(read_file(path, UINT64_MAX)).hex(); }

bool stays_below(const fs::path& name) {
  return !name.has_root_path() &&
         std::ranges::none_of(name, [](const fs::path& part) { return part == ".."; });
}

std::map<std::string, std::string> read_list(const fs::path& file) {
  if (!fs::is_regular_file(file)) return {};
  constexpr std::uint64_t longest_list = 16 << 20;
  std::map<std::string, std::string> digests;
  for (const std::string& line : split(read_file(file, longest_list), '\n')) {
    const std::size_t gap = line.find(' ');
    if (gap != std::string::npos && stays_below(line.substr(gap + 1)))
      digests[line.substr(gap + 1)] = line.substr(0, gap);
  }
  return digests;
}

void remove_with_empty_folders(const fs::path& folder, const fs::path& name) {
  std::error_code not_empty;
  for (fs::path rest = name; !rest.empty() && fs::remove(folder / rest, not_empty);) {
    rest = rest.parent_path();
    if (fs::is_symlink(folder / rest)) return;
  }
}

}  // namespace

OutputFolder::OutputFolder(const fs::path& folder, const std::string& kind, Edits edits)
    : lock_(os::lock_folder(folder)),
      folder_(folder),
      drafts_(folder / ("unfinished-" + kind)),
      list_name_(list_prefix + kind),
      edits_(edits) {
  ours_ = read_list(folder_ / list_name_);
  // Another command's files may be replaced by ones of the same name, but are not ours to remove.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (!entry.path().filename().string().starts_with(list_prefix) || entry.path().has_extension()) continue;
    for (const auto& [name, digest] : read_list(entry.path())) adopt({name});
  }
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  if (discard_drafts_) fs::remove_all(drafts_, ignored);
}

void OutputFolder::adopt(const std::vector<std::string>& names) {
  for (const std::string& name : names) ours_.try_emplace(name, "unknown");
}

bool OutputFolder::is_unchanged(const std::string& name) const {
  return fs::is_regular_file(folder_ / name) && digest_of_file(folder_ / name) == ours_.at(name);
}

void OutputFolder::reserve(const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    const fs::path file = folder_ / name;
    os::check_writable(file);
    if (!fs::exists(file)) continue;
    const bool listed = ours_.contains(name);
    if (listed && (edits_ == Edits::replace || is_unchanged(name))) continue;
    throw InputError(fmt::format("'{}' would be replaced, and {}: move it, or give another --out",
                                 file.string(),
                                 listed ? "it has been edited" : "rainbench did not write it"));
  }
}

void OutputFolder::begin() {
  if (fs::exists(drafts_) && !fs::is_empty(drafts_) && !fs::exists(drafts_ / list_name_)) {
    throw InputError(fmt::format(
        "'{}' is needed for drafts, and rainbench did not make it: move it, or give another --out",
        drafts_.string()));
  }
  fs::remove_all(drafts_);
  discard_drafts_ = true;
  write_file(drafts_ / list_name_, "");
}

void OutputFolder::write_list(const Digests& files) const {
  std::string text;
  for (const auto& [name, digest] : files) text += fmt::format("{} {}\n", digest, name);
  write_file(folder_ / list_name_, text);
}

void OutputFolder::publish() {
  Digests fresh;
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(drafts_)) {
    // Hidden files are the marker, and whatever a killed child had half written.
    if (!entry.is_regular_file() || entry.path().filename().string().starts_with('.')) continue;
    names.push_back(entry.path().lexically_relative(drafts_).generic_string());
    fresh[names.back()] = digest_of_file(entry.path());
  }
  reserve(names);

  // Whatever needs room on the disk comes before the first earlier file is touched.
  Digests both = fresh;
  both.insert(ours_.begin(), ours_.end());
  write_list(both);
  for (const std::string& name : names) fs::create_directories((folder_ / name).parent_path());

  for (const std::string& name : names) fs::rename(drafts_ / name, folder_ / name);
  for (const auto& [name, digest] : ours_) {
    if (spared_.contains(name)) fresh.emplace(name, digest);
    if (!fresh.contains(name) && is_unchanged(name)) remove_with_empty_folders(folder_, name);
  }
  fs::remove_all(drafts_);
  write_list(fresh);
  ours_ = fresh;
}

}  // namespace rainbench
