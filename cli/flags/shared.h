#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/rows.h"
#include "cli/command.h"
#include "cli/flags/inputs.h"
#include "kernels/headless/headless.h"
#include "passes/harness/suite.h"
#include "reports/results/results.h"

// Flags that several commands take: each group, then what reads it. Readers throw InputError.
namespace rainbench::cli {

FlagGroup device_flags();  // --device, --require-gpu, --validate, --shaders, --tuning
gpu::HeadlessOptions read_device(const Arguments& arguments);
kernels::Tuning read_tuning(const std::filesystem::path& file);
reports::DeviceIdentity identity_of(const gpu::DeviceInfo& info);

// "Device: llvmpipe (software, not a GPU); driver: ...": the line that opens every run.
std::string device_banner(const reports::DeviceIdentity& device);

std::string format_names(std::string_view separator);

FlagGroup settings_flags();  // --set, --config

FlagGroup suite_flags();  // --suite, --seed, and lists for --size, --format, --variant
// Reads settings_flags() too. Without --suite, the suite is full on a GPU and quick on a software device.
SuiteOptions read_suite(const Arguments& arguments, bool software_device);

FlagGroup axis_flags();  // lists for --count, --cache
bench::Options read_bench(const Arguments& arguments, bool software_device);

}  // namespace rainbench::cli
