#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "runner/output/console.h"
#include "runner/version.h"
#include "runner/worker/worker.h"

namespace rainbench::cli {
namespace {

Exit worker_command(Flags& flags) {
  Request request{.bar_judges_pictures = true, .out = "."};
  flags.heading("Output");
  flags.text({"--out", "DIR", "Where pictures go"}, request.out);
  row_flags(flags, request);
  over_time_flags(flags, request);
  flags.parse();
  return serve(request);
}

// In the order of --help.
std::vector<Command> all_commands() {
  return {
      {"run",
       "The main job: check and time every pass, and write a report",
       {"rainbench run", "rainbench run --input frame.png --require-gpu --out results",
        "rainbench run --suite quick --filter '^lens/'"},
       [](Flags& flags) { return suite_command(flags, {.cases = true, .rows = true, .pictures = true}); }},
      {"devices",
       "List the Vulkan devices with their drivers and limits",
       {"rainbench devices", "rainbench devices --require-gpu --json"},
       devices_command},
      {"passes",
       "List the passes with their parameters, defaults and ranges",
       {"rainbench passes", "rainbench passes lens --json"},
       passes_command},
      {"conform",
       "Check the kernels against the CPU reference",
       {"rainbench conform --filter '^rain/' --validate",
        "rainbench conform --expect failures.csv --shard 1/4",
        "rainbench conform --suite full --seed 7 --list", "rainbench conform --soak 60 --seed 7 --fail-fast"},
       [](Flags& flags) { return suite_command(flags, {.cases = true}); }},
      {"bench",
       "Time the kernels",
       {"rainbench bench --filter '^lens/' --size 1080p,4k",
        "rainbench bench --filter '^rain/' --count 2^18,2^20 --variant tuned --cache cold",
        "rainbench bench --filter '^lens/tuned' --size 1080p --sweep wetness=0.25,0.5,1",
        "rainbench bench --size 4k --filter '^frame/tuned' --budget 'frame.*cold=0.5ms'"},
       [](Flags& flags) { return suite_command(flags, {.rows = true}); }},
      {"fit",
       "Find the largest value of a parameter that fits a budget",
       {"rainbench fit frame --size 1440p --budget 0.5ms --vary rain.count",
        "rainbench fit frame --config game.json --refresh 90 --budget 5% --vary size"},
       fit_command},
      {"tune",
       "Find the tile shapes and orders that are fastest on this device",
       {"rainbench tune --out tuning.json", "rainbench tune --size 1280x800 --format r11g11b10"},
       tune_command},
      {"render",
       "Compute one pass, once, in this process",
       {"rainbench render lens --input frame.png --set wetness=0.6 --output wet.png",
        "rainbench render snow --variant reference --size 720p --output snow.exr",
        "rainbench render wetness --set pitch=60 --output wetness.csv",
        "rainbench render frame --config examples/walk.json --frames 720 --output walk/f.png"},
       render_command},
      {"manifest",
       "Print a manifest for your shaders, with null for what you must fill in",
       {"rainbench manifest blur.comp drops.frag >rain.json",
        "rainbench manifest rain.hlsl --entry CSMain --define TAPS=8"},
       manifest_command},
      {"export",
       "Write a kit for porting a pass, or a case's reproducer in plain C",
       {"rainbench export lens --out kit",
        "rainbench export rain --input frame.exr --depth depth.exr --set count=65536",
        "rainbench export --case probe/loop/unbounded --out bug"},
       export_command},
      {"check",
       "Judge an output made elsewhere against the reference; needs no device",
       {"rainbench check lens --input kit/input.exr --config kit/config.json --actual mine.exr",
        "rainbench check wetness --set pitch=60 --actual mine.csv"},
       check_command},
      {"shaders",
       "Compile every pass, run nothing, and list the driver's statistics",
       {"rainbench shaders --out base", "rainbench shaders --shaders mine --out new"},
       shaders_command},
      {"compare",
       "Say whether a run is slower or less correct than an earlier one",
       {"rainbench compare base/results.json new/results.json",
        "rainbench compare base/results.json new/results.json --threshold 1% --strict --out new"},
       compare_command},
      {"gate",
       "Judge a change by paired runs of two builds, shader folders or drivers",
       {"rainbench gate --base old/bin/rainbench --filter 'tuned/3840x2160/rgba16f/.*cold'",
        "rainbench gate --shaders my-shaders --filter '^lens/tuned' --threshold 1%",
        "rainbench gate --pass new/lens.json --base-pass old/lens.json --filter '^my-lens/'",
        "rainbench gate --base-env VK_ICD_FILENAMES=old.json --new-env VK_ICD_FILENAMES=new.json"},
       gate_command},
      {"history",
       "Find the revisions at which stored runs became slower, faster or wrong",
       {"rainbench history nights --out trend", "rainbench history nights --threshold 2% --accept v1.4"},
       history_command},
      {"report",
       "Merge results files (shards, devices, commits) into one report",
       {"rainbench report shard-1/results.json shard-2/results.json --out merged",
        "rainbench report history/*.json --out trend"},
       report_command},
      {protocol::worker_command, "", {}, worker_command}};
}

std::string overview() {
  std::string text =
      "rainbench: what real-time rain costs on this GPU, and whether it is computed correctly.\n\n"
      "Usage: rainbench COMMAND [OPTIONS]\n\nCommands:\n";
  std::string examples;
  for (const Command& command : all_commands()) {
    if (command.summary.empty()) continue;
    text += fmt::format("  {:<9}{}\n", command.name, command.summary);
    examples += fmt::format("  {}\n", command.examples.front());
  }
  return text + "\nExamples:\n" + examples +
         "\n'rainbench COMMAND --help' lists a command's flags; 'rainbench --version' names this build.\n"
         "Exit status: 0 passed, 1 a verdict failed, 2 bad usage or input, 3 no usable Vulkan device.\n";
}

Command find_command(const std::string& name) {
  Words shown;
  for (const Command& command : all_commands()) {
    if (command.name == name) return command;
    if (!command.summary.empty()) shown.push_back(command.name);
  }
  throw_unknown("command", name, shown);
}

Exit run_words(const Words& words) {
  if (words.empty()) throw InputError("no command given\n\n" + overview());
  const std::string& first = words.front();
  const bool help = first == "--help" || first == "-h" || first == "help";
  if (help && words.size() > 1) return run_command(find_command(words[1]), {"--help"});
  if (help || first == "--version" || first == "version") {
    print_result(help ? overview() : version_line() + '\n');
    return Exit::passed;
  }
  if (first.starts_with('-'))
    throw InputError(fmt::format("the command comes first, before '{}' (see 'rainbench --help')", first));
  return run_command(find_command(first), {words.begin() + 1, words.end()});
}

}  // namespace
}  // namespace rainbench::cli

int main(int argc, char** argv) {
  return rainbench::run_program([&] { return rainbench::cli::run_words({argv + 1, argv + argc}); });
}
