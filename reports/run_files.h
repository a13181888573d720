#pragma once

#include <filesystem>

#include "reports/sections/report.h"

namespace rainbench::reports {

// Writes results.json, and then junit.xml, summary.md, benchmarks.csv and report.html, into `folder`.
// The pictures that `results` names must be there already.
void write_run_files(const std::filesystem::path& folder, const Results& results);

// Writes results.json, summary.md and report.html for shaders that were only compiled.
void write_shader_files(const std::filesystem::path& folder, const Results& results);

// Writes results.json and junit.xml for a run that was read from elsewhere, with copies of its pictures.
void write_merged_run(const std::filesystem::path& folder, Results results);

// Writes summary.md, benchmarks.csv and report.html for one or more runs, oldest first.
void write_report_files(const std::filesystem::path& folder, const std::vector<Results>& runs,
                        const Report& report);

// Writes summary.md, history.csv and report.html.
void write_history_files(const std::filesystem::path& folder, const History& history, const Report& report);

}  // namespace rainbench::reports
