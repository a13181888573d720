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

// Quick on a software device or a slow GPU.
Suite default_suite(const reports::Context& context);

// What the user of a slow GPU must be told of that; empty for any other device.
std::string left_out_by_default(const reports::Context& context);

FlagGroup axis_flags();  // lists for --count, --cache
bench::Options read_bench(const Arguments& arguments, bool software_device);

}  // namespace rainbench::cli
