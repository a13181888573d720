#pragma once

#include <cstdint>
#include <list>

#include "kernels/gpu/device.h"
#include "kernels/memory/allocator.h"

namespace rainbench::gpu {

// Keeps small blocks of memory for the next job. Asking a GPU's driver for them takes longer than a small job
// does, and holds up every other process that asks.
class Recycler : public Allocator {
 public:
  explicit Recycler(Device& device) : device_(&device) {}
  Recycler(const Recycler&) = delete;
  Recycler& operator=(const Recycler&) = delete;
  ~Recycler() override;

  // Whether the device's new buffers and images get their memory here.
  void serve(bool on) { device_->handles_.allocator = on ? this : nullptr; }
  [[nodiscard]] bool serves() const { return device_->handles().allocator == this; }

  MemoryBlock allocate(const MemoryRequest& request) override;
  void release(const MemoryBlock& block) noexcept override;

 private:
  struct Held {
    MemoryBlock block;
    VkDeviceSize bytes;
    Memory memory;
    std::uint32_t type;
  };

  void free_down_to(VkDeviceSize bytes) noexcept;

  Device* device_;
  std::list<Held> lent_;
  std::list<Held> spare_;  // the latest first
  VkDeviceSize spare_bytes_ = 0;
};

}  // namespace rainbench::gpu
