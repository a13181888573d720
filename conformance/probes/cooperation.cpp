#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "conformance/dice.h"
#include "conformance/probes/probe.h"

namespace rainbench::conformance {
namespace {

std::vector<std::uint32_t> random_words(const Trial& trial, std::size_t count) {
  Dice dice("cooperation", trial.session().options.seed);
  std::vector<std::uint32_t> words(count);
  for (std::uint32_t& word : words) word = dice.word();
  return words;
}

// If no addition is lost or seen twice, the tickets are the numbers from 0, each once.
void atomics_count_exactly(Trial& trial) {
  constexpr std::uint32_t invocations = 16384;
  const std::vector<std::uint32_t> zeros(invocations);
  const gpu::Image texel =
      image_of(trial.gpu(), {1, 1}, VK_FORMAT_R32_UINT, std::as_bytes(std::span(zeros).first(1)));
  auto tickets = map_on_device<std::array<std::uint32_t, 4>>(trial.gpu(), "probe_atomics", zeros,
                                                             {gpu::storage(texel.view())});
  constexpr std::array kinds{"a ticket from a buffer", "a ticket from an image",
                             "a ticket from shared memory"};
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    std::ranges::sort(tickets, {}, [&](const auto& ticket) { return ticket[kind]; });
    for (std::size_t i = 0; i < invocations; ++i)
      trial.expect_result(Probed::sorted_words, 4 * i + kind, kinds[kind], tickets[i][kind],
                          static_cast<double>(i));
  }
}

void shared_memory_crosses_a_barrier(Trial& trial) {
  constexpr std::size_t groups = 8;
  constexpr std::size_t words_a_group = 4096;
  const std::vector<std::uint32_t> words = random_words(trial, groups * words_a_group);
  const auto reversed = map_on_device<std::uint32_t>(trial.gpu(), "probe_shared", words,
                                                     {.inputs_an_invocation = words_a_group / 128});
  for (std::size_t i = 0; i < words.size(); ++i) {
    trial.expect_result(Probed::words, i, "a word from shared memory", reversed[i],
                        words[i ^ (words_a_group - 1)]);
  }
}

struct Lane {
  std::uint32_t subgroup;
  std::uint32_t index;
  std::uint32_t total;
  std::uint32_t before;
};

// The device says which invocations form a subgroup, since Vulkan leaves that to it.
void subgroups_sum(Trial& trial, std::string_view shader, VkSubgroupFeatureFlags feature,
                   std::uint32_t counted_bits) {
  const gpu::DeviceLimits& limits = trial.gpu().device().limits();
  if ((limits.subgroup_operations & feature) == 0)
    throw gpu::Unsupported("the device lacks these subgroup operations");
  trial.note(fmt::format("subgroups of {}", limits.subgroup_size));
  const std::vector<std::uint32_t> words = random_words(trial, 1024);
  const auto lanes = map_on_device<Lane>(trial.gpu(), shader, words);
  std::map<std::uint32_t, std::map<std::uint32_t, std::size_t>> subgroups;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    trial.expect(subgroups[lanes[i].subgroup].emplace(lanes[i].index, i).second,
                 "two invocations share one lane");
    trial.allow(Probed::assumed_words, 4 * i, lanes[i].subgroup);
    trial.allow(Probed::assumed_words, 4 * i + 1, lanes[i].index);
  }
  for (const auto& [subgroup, members] : subgroups) {
    std::uint32_t sum = 0;
    for (const auto& [lane, i] : members) {
      trial.expect_result(Probed::words, 4 * i + 3, "the sum of the lanes before", lanes[i].before, sum);
      sum += words[i] & counted_bits;
    }
    for (const auto& [lane, i] : members)
      trial.expect_result(Probed::words, 4 * i + 2, "the subgroup's sum", lanes[i].total, sum);
  }
}

}  // namespace

Cases cooperation_probes() {
  return {
      {"atomics", atomics_count_exactly},
      {"shared-memory", shared_memory_crosses_a_barrier},
      {"subgroup/ballot",
       [](Trial& trial) {
         subgroups_sum(trial, "probe_subgroup_ballot", VK_SUBGROUP_FEATURE_BALLOT_BIT, 1);
       }},
      {"subgroup/arithmetic",
       [](Trial& trial) {
         subgroups_sum(trial, "probe_subgroup_arithmetic", VK_SUBGROUP_FEATURE_ARITHMETIC_BIT, UINT32_MAX);
       }},
  };
}

}  // namespace rainbench::conformance
