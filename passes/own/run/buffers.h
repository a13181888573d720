#pragma once

#include "kernels/gpu/recorder_state.h"
#include "kernels/headless/headless.h"
#include "passes/own/values/sizes.h"

namespace rainbench::own {

// The buffers of a program on the device, in one or more sets. Each is followed by a guard.
class ProgramBuffers {
 public:
  // Throws gpu::Unsupported, before it allocates, if they do not fit.
  ProgramBuffers(gpu::Headless& gpu, const Program& program, BufferLayouts layouts, std::size_t sets);

  [[nodiscard]] const BufferLayouts& layouts() const { return layouts_; }
  [[nodiscard]] const gpu::Buffer& buffer(const std::string& name, std::size_t set) const {
    return entries_.at(name).sets[set];
  }
  [[nodiscard]] gpu::Binding binding(const BoundResource& bound, std::size_t set) const;
  [[nodiscard]] gpu::BufferPlace place(const BufferPlace& given, std::size_t set) const {
    return {buffer(given.buffer, set).handle(), given.offset};
  }
  [[nodiscard]] std::uint64_t saved_bytes() const;

  // Gives the first set its zeros, files and guards.
  void start(gpu::Recorder& recorder) const;
  // Makes what the first set holds the state of all, which restore() then puts back.
  void save(gpu::Recorder& recorder) const;
  void restore(gpu::Recorder& recorder) const;
  void poison(gpu::Recorder& recorder) const;
  // Those that every frame starts with zeros in.
  void record_clears(gpu::Recorder& recorder, std::size_t set) const;

  [[nodiscard]] std::vector<std::uint32_t> read_words(const std::string& name, std::size_t set,
                                                      std::uint64_t offset, std::uint64_t bytes) const;
  // Throws gpu::Error if one was written.
  void check_guards(std::size_t set) const;

 private:
  struct Entry {
    std::vector<gpu::Buffer> sets;
    std::optional<gpu::Buffer> saved;  // of one that frames change
    const gpu::Pipeline* clear = nullptr;
  };

  gpu::Headless* gpu_;
  const Program* program_;
  BufferLayouts layouts_;
  std::map<std::string, Entry> entries_;
};

}  // namespace rainbench::own
