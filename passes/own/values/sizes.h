#pragma once

#include "passes/own/values/values.h"

// How much a job holds and does. All throw InputError for one that is past a limit.
namespace rainbench::own {

// Of a dispatch, or the vertices of a draw with all its instances.
inline constexpr std::uint64_t most_invocations = 1U << 30;

// The items along each axis, or the vertices and the instances. All are 1 for a step that gives none.
std::array<std::uint32_t, 3> launch_of(const Step& step, const KnownValues& known);

struct BufferLayout {
  std::uint64_t bytes = 0;   // as the manifest gives them
  std::uint64_t padded = 0;  // to whole groups; the guard starts here
  std::uint64_t total = 0;

  friend bool operator==(BufferLayout, BufferLayout) = default;
};
using BufferLayouts = std::map<std::string, BufferLayout>;
// Also refuses a step that is sure to reach past the end of one.
BufferLayouts buffer_layouts(const Program& program, const KnownValues& known);

// Empty if a draw of vertices and instances up to these stays within its attributes' buffers.
std::string overrun_of_attributes(const Step& step, const BufferLayouts& layouts, std::uint64_t vertices,
                                  std::uint64_t instances);

Workload workload_of(const Program& program, const Settings& settings, Extent size, Format format);

}  // namespace rainbench::own
