#include "reports/results/file.h"

#include <fmt/core.h>

#include "support/error.h"
#include "support/files.h"

namespace rainbench::reports {

Results read_results(const std::filesystem::path& path) {
  const std::string json = read_text_file(path, max_results_bytes);
  try {
    Results results = parse_results(json);
    place_pictures(results, std::filesystem::absolute(path).parent_path());
    return results;
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read results from '{}': {}", path.string(), error.what()));
  }
}

std::vector<Picture*> all_pictures(Results& results) {
  std::vector<Picture*> pictures;
  const auto add = [&](std::vector<Picture>& some) {
    for (Picture& picture : some) pictures.push_back(&picture);
  };
  add(results.pictures);
  for (CaseResult& result : results.conformance) add(result.pictures);
  return pictures;
}

void place_pictures(Results& results, const std::filesystem::path& folder) {
  for (Picture* picture : all_pictures(results)) picture->folder = folder.string();
}

}  // namespace rainbench::reports
