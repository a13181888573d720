#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace rainbench {

// A command's --out. Files are made in a folder of drafts below it and moved up once all are whole, so a
// failure or a kill leaves the earlier ones as they were. A hidden list names the files that are ours:
// no others are ever replaced or removed. Everything throws InputError.
class OutputFolder {
 public:
  enum class Edits { replace, protect };  // what becomes of a file of ours that someone has changed

  // `kind` keeps apart the files of commands that share a folder: "run", "check", "export", "report", "gate".
  OutputFolder(const std::filesystem::path& folder, const std::string& kind, Edits edits = Edits::replace);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  [[nodiscard]] const std::filesystem::path& drafts() const { return drafts_; }

  // Counts these as ours though the list lacks them.
  void adopt(const std::vector<std::string>& names);

  // Refuses, before any work, names that would replace someone else's file.
  void reserve(const std::vector<std::string>& names) const;

  // An earlier file of this name stays, unless a draft replaces it.
  void spare(const std::string& name) { spared_.insert(name); }

  // Empties the drafts. Unless they are kept or published, they go with this object.
  void begin();
  void keep_drafts() { discard_drafts_ = false; }

  // Moves the drafts up, and removes our earlier files that they do not replace.
  void publish();

 private:
  using Digests = std::map<std::string, std::string>;  // by path below the folder

  [[nodiscard]] bool is_unchanged(const std::string& name) const;
  void write_list(const Digests& files) const;

  std::shared_ptr<void> lock_;
  std::filesystem::path folder_;
  std::filesystem::path drafts_;
  std::string list_name_;
  Edits edits_;
  Digests ours_;
  std::set<std::string> spared_;
  bool discard_drafts_ = false;
};

}  // namespace rainbench
