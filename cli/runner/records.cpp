#include "cli/runner/records.h"

#include <fmt/core.h>

#include <array>

#include "reports/results/file.h"
#include "support/digest.h"
#include "support/error.h"

namespace rainbench::cli {

std::string picture_subject(const std::string& name) { return name.substr(0, name.rfind('/')); }

std::string picture_path(const std::string& name) {
  const std::string subject = picture_subject(name);
  return (subject.find('/') == std::string::npos ? subject : "sweep/" + Digest().add(subject).hex()) + ".png";
}

std::string encode_record(const Record& record) {
  constexpr std::array kinds{"context ", "case ", "row ", "unmeasured ", "picture "};
  return std::visit([&](const auto& content) { return kinds.at(record.index()) + reports::encode(content); },
                    record);
}

Record decode_record(std::string_view line) {
  const std::string_view kind = line.substr(0, line.find(' '));
  const std::string_view content = line.substr(kind.size());
  if (kind == "context") return reports::decode<reports::Context>(content);
  if (kind == "case") return reports::decode<reports::CaseResult>(content);
  if (kind == "row") return reports::decode<reports::BenchmarkRow>(content);
  if (kind == "unmeasured") return reports::decode<reports::UnmeasuredRow>(content);
  if (kind == "picture") return reports::decode<reports::Picture>(content);
  throw InputError(fmt::format("'{}' is no kind of record", kind.substr(0, 40)));
}

}  // namespace rainbench::cli
