#pragma once

#include "runner/gate/sides.h"

namespace rainbench {

// The new side is `request`, and the base is the same but for what is here.
struct GateRequest {
  Request request{.bar_judges_pictures = true};
  std::optional<std::string> base_program;
  std::optional<std::string> base_shader_folder;
  std::optional<std::string> base_tuning_file;
  Words base_manifests;
  Words base_environment;
  Words new_environment;

  double threshold = reports::default_threshold;
  bool strict = false;
  bool allow_different = false;
  double cap_seconds = 60;
  std::optional<std::string> out;
};

Exit run_gate(GateRequest gate);

// A gate once its rows are measured: what it must show of the user's change, and what it says of it.
struct GateResult {
  const GateRequest& gate;
  const WorkerSides& sides;
  Tasks ours;  // all the rows of the new side, selected or not
  std::vector<bench::GateRow> rows;

  [[nodiscard]] Words notes() const;
  [[nodiscard]] reports::Verdict verdict() const;
};

// A gate of each candidate shape against the usual one. The winners go into `file`.
Exit run_tuning(Request request, const std::filesystem::path& file, std::optional<double> threshold,
                double search_seconds);

}  // namespace rainbench
