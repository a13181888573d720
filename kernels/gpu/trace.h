#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/gpu/shader.h"

namespace rainbench::gpu {

// What a device was asked to do, as lines that runner/reproducer/repro.c can replay.
struct Trace {
  using Id = std::size_t;  // of an object
  using Bytes = std::shared_ptr<const std::string>;

  struct Object {
    std::string name;
    std::string lines;      // that make it
    std::vector<Id> needs;  // earlier objects; of a view, its image
    bool filled_by_load = true;
    // Of a shader.
    Spirv spirv;
    VkShaderStageFlagBits stage{};
    std::string pipeline;
  };

  struct Step {
    std::string lines;
    std::vector<Id> uses;
    std::vector<Id> changes;  // the buffers and images among those that it may write
    bool replaces = false;    // all that they held
    std::string pipeline;     // of a dispatch or draw
    Bytes data;               // that its last line takes from a file
    std::string file;         // without an ending
  };

  // A result that the host fetched.
  struct Read {
    std::string name;
    Extent size;  // of an image
    VkFormat format = VK_FORMAT_R32_SFLOAT;
    Bytes texels;                              // of those of its rows that were fetched
    std::uint32_t first_row = 0, rows = 0;     // of a table; of a guard, its words
    std::uint32_t stride = 0;                  // words from a table's column to the next
    std::optional<std::uint32_t> guard_holds;  // the word that belongs throughout a broken guard
    Id resource = 0;
    std::size_t position = 0;  // the steps before it
  };

  [[nodiscard]] Step load(Id resource, Bytes data, std::uint64_t offset = 0) const;

  std::vector<Object> objects;
  std::vector<Step> steps;
  std::vector<Read> reads;
};

// Adds to `trace` all that `work` has the device do, which must need nothing that was made before. It stands
// between the back end and the driver, so the back end has no code for it. Dispatches must not be sliced.
void run_traced(Device& device, Trace& trace, const std::function<void()>& work);

// Within that, these add to the trace's reads.
bool is_tracing();
void note_read(VkImage image, Trace::Read read);
void note_read(VkBuffer buffer, Trace::Read read);

// "my-rain/drops" as "my-rain-drops": one word, and fit for a file's name.
std::string plain_word(std::string text);

}  // namespace rainbench::gpu
