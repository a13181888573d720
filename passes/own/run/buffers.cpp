#include "passes/own/run/buffers.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "kernels/gpu/trace.h"
#include "kernels/headless/logical_device.h"

namespace rainbench::own {
namespace {

const gpu::Spirv clear_buffer_spirv{
#include <clear_buffer.comp.inc>
};

// Harmless to a shader that reads it as an index or a float, and changed by nearly any arithmetic. A NaN
// would not be.
constexpr std::uint32_t guard_word = 7;

bool is_state(const BufferRole& role) { return role.changes && !role.clear && !role.is_output; }

void check_fit(const gpu::DeviceLimits& limits, const Program& program, const BufferLayouts& layouts,
               std::size_t sets) {
  std::uint64_t all = 0;
  for (const auto& [name, layout] : layouts) {
    if (layout.bytes > limits.storage_buffer_bytes || layout.padded > limits.storage_buffer_bytes) {
      throw gpu::Unsupported(fmt::format("'{}' needs {} bytes, and the device's buffers end at {}", name,
                                         layout.padded, limits.storage_buffer_bytes));
    }
    all += layout.total * (sets + (is_state(program.buffers.at(name)) ? 1 : 0));
  }
  if (all > limits.usable_memory_bytes())
    throw gpu::Unsupported(fmt::format("its buffers need {} MiB, and the device has {} MiB", all >> 20,
                                       limits.usable_memory_bytes() >> 20));
}

void copy_whole(gpu::Recorder& recorder, const gpu::Buffer& from, const gpu::Buffer& to) {
  recorder.copy(from, to, std::array{VkBufferCopy{0, 0, from.bytes()}});
}

void write_at(gpu::Recorder& recorder, const gpu::Buffer& buffer, std::uint64_t offset,
              std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  gpu::Buffer staged(recorder.device(), bytes.size(), gpu::Memory::upload);
  std::memcpy(staged.mapped().data(), bytes.data(), bytes.size());
  recorder.copy(staged, buffer, std::array{VkBufferCopy{0, offset, bytes.size()}});
  recorder.keep(std::move(staged));
}

}  // namespace

ProgramBuffers::ProgramBuffers(gpu::Headless& gpu, const Program& program, BufferLayouts layouts,
                               std::size_t sets)
    : gpu_(&gpu), program_(&program), layouts_(std::move(layouts)) {
  gpu::Device& device = gpu.device();
  check_fit(device.limits(), program, layouts_, sets);
  for (const auto& [name, role] : program.buffers) {
    Entry& entry = entries_[name];
    const std::uint64_t bytes = layouts_.at(name).total;
    while (entry.sets.size() < sets)
      entry.sets.emplace_back(device, bytes, gpu::Memory::device,
                              VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    if (is_state(role)) entry.saved.emplace(device, bytes);
    if (!role.clear) continue;
    const std::string stage = fmt::format("{}/{}-clear", program.name, name);
    entry.clear = &gpu.logical().keep(stage, [&] {
      return gpu::Pipeline(device, {{gpu::reflect(clear_buffer_spirv), stage, clear_buffer_spirv}});
    });
  }
}

gpu::Binding ProgramBuffers::binding(const BoundResource& bound, std::size_t set) const {
  // A shader that asks for the length would take the guard for more items.
  const BufferLayout layout = layouts_.at(bound.image);
  const std::uint64_t range = bound.measured ? std::max<std::uint64_t>(layout.bytes, 1) : layout.total;
  return {.buffer{buffer(bound.image, set).handle(), 0,
                  std::min(range, gpu_->info().limits.storage_buffer_bytes)}};
}

std::uint64_t ProgramBuffers::saved_bytes() const {
  std::uint64_t bytes = 0;
  for (const auto& [name, entry] : entries_) bytes += entry.saved ? entry.saved->bytes() : 0;
  return bytes;
}

void ProgramBuffers::start(gpu::Recorder& recorder) const {
  for (const auto& [name, role] : program_->buffers) {
    const BufferLayout layout = layouts_.at(name);
    const std::vector guard((layout.total - layout.padded) / sizeof guard_word, guard_word);
    recorder.fill(buffer(name, 0), 0);
    write_at(recorder, buffer(name, 0), layout.padded, std::as_bytes(std::span(guard)));
    if (!role.contents) continue;
    const std::span contents = std::as_bytes(std::span(*role.contents));
    write_at(recorder, buffer(name, 0), 0,
             contents.first(std::min<std::uint64_t>(contents.size(), layout.bytes)));
  }
}

void ProgramBuffers::save(gpu::Recorder& recorder) const {
  for (const auto& [name, entry] : entries_) {
    if (entry.saved) copy_whole(recorder, entry.sets[0], *entry.saved);
    for (const gpu::Buffer& other : std::span(entry.sets).subspan(1))
      copy_whole(recorder, entry.sets[0], other);
  }
}

// A set at a time, so that the later sets push the first out of the cache.
void ProgramBuffers::restore(gpu::Recorder& recorder) const {
  for (std::size_t set = 0; !entries_.empty() && set < entries_.begin()->second.sets.size(); ++set) {
    for (const auto& [name, entry] : entries_) {
      const VkBufferCopy unguarded{0, 0, layouts_.at(name).padded};
      if (entry.saved && unguarded.size > 0) recorder.copy(*entry.saved, entry.sets[set], {&unguarded, 1});
    }
  }
}

void ProgramBuffers::poison(gpu::Recorder& recorder) const {
  for (const auto& [name, entry] : entries_) {
    if (!program_->buffers.at(name).is_output || layouts_.at(name).padded == 0) continue;
    recorder.full_barrier();
    for (const gpu::Buffer& each : entry.sets)
      recorder.device().api().vkCmdFillBuffer(recorder.commands(), each.handle(), 0, layouts_.at(name).padded,
                                              std::bit_cast<std::uint32_t>(NAN));
    recorder.full_barrier();
  }
}

void ProgramBuffers::record_clears(gpu::Recorder& recorder, std::size_t set) const {
  for (const auto& [name, entry] : entries_) {
    const auto words = static_cast<std::uint32_t>(layouts_.at(name).padded / sizeof guard_word);
    if (entry.clear == nullptr || words == 0) continue;
    recorder.dispatch(*entry.clear,
                      {gpu::Binding{.buffer{entry.sets[set].handle(), 0, layouts_.at(name).padded}}}, words,
                      gpu::each_of(recorder.device(), *entry.clear, words));
  }
}

std::vector<std::uint32_t> ProgramBuffers::read_words(const std::string& name, std::size_t set,
                                                      std::uint64_t offset, std::uint64_t bytes) const {
  const gpu::Buffer readback(gpu_->device(), bytes, gpu::Memory::readback);
  gpu_->run([&](gpu::Recorder& recorder) {
    recorder.copy(buffer(name, set), readback, std::array{VkBufferCopy{offset, 0, bytes}});
  });
  std::vector<std::uint32_t> words(bytes / sizeof guard_word);
  std::memcpy(words.data(), readback.mapped().data(), bytes);
  return words;
}

void ProgramBuffers::check_guards(std::size_t set) const {
  for (const auto& [name, layout] : layouts_) {
    const std::vector<std::uint32_t> guard =
        read_words(name, set, layout.padded, layout.total - layout.padded);
    const auto changed = std::ranges::find_if(guard, [](std::uint32_t word) { return word != guard_word; });
    if (changed == guard.end()) continue;
    gpu::note_read(buffer(name, set).handle(),
                   {.name = "guard after " + name,
                    .first_row = static_cast<std::uint32_t>(layout.padded / sizeof guard_word),
                    .rows = static_cast<std::uint32_t>(guard.size()),
                    .guard_holds = guard_word});
    throw gpu::Error(fmt::format("a step wrote into the guard after '{}': at byte {}, where it has {}", name,
                                 layout.padded + sizeof guard_word * (changed - guard.begin()),
                                 layout.bytes));
  }
}

}  // namespace rainbench::own
