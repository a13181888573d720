#include "kernels/tests/spy.h"

#include <cstdlib>
#include <new>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "kernels/gpu/api.h"

namespace rainbench::gpu {
namespace {

thread_local Activity* watched = nullptr;
PFN_vkGetInstanceProcAddr real_instance_loader = nullptr;
PFN_vkGetDeviceProcAddr real_device_loader = nullptr;

class Watching {
 public:
  explicit Watching(Activity* activity) : before(std::exchange(watched, activity)) {}
  Watching(const Watching&) = delete;
  Watching& operator=(const Watching&) = delete;
  ~Watching() { watched = before; }

  Activity* before;
};

template <auto Member, class Function>
struct Spy;

template <auto Member, class Result, class... Arguments>
struct Spy<Member, Result(VKAPI_PTR*)(Arguments...)> {
  static inline Result(VKAPI_PTR* real)(Arguments...) = nullptr;
  static inline const char* name = nullptr;

  static VKAPI_ATTR Result VKAPI_CALL call(Arguments... arguments) {
    const Watching paused(nullptr);
    if (paused.before != nullptr) {
      ++paused.before->calls[name];
      if constexpr (std::is_same_v<decltype(real), PFN_vkCreateComputePipelines>)
        ++paused.before->pipelines_by_cache[std::get<1>(std::tie(arguments...))];
    }
    return real(arguments...);
  }

  static PFN_vkVoidFunction stand_in(const char* its_name, PFN_vkVoidFunction function) {
    name = its_name;
    real = reinterpret_cast<decltype(real)>(function);
    return reinterpret_cast<PFN_vkVoidFunction>(call);
  }
};

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL load_device_function(VkDevice device, const char* name) {
  const PFN_vkVoidFunction real = real_device_loader(device, name);
#define RAINBENCH_SPY(function)            \
  if (std::string_view(name) == #function) \
    return Spy<&Api::function, PFN_##function>::stand_in(#function, real);
  RAINBENCH_DEVICE_FUNCTIONS(RAINBENCH_SPY)
#undef RAINBENCH_SPY
  std::abort();  // the library could call this one unseen
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL load_instance_function(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction real = real_instance_loader(instance, name);
  if (std::string_view(name) != "vkGetDeviceProcAddr") return real;
  real_device_loader = reinterpret_cast<PFN_vkGetDeviceProcAddr>(real);
  return reinterpret_cast<PFN_vkVoidFunction>(load_device_function);
}

}  // namespace

PFN_vkGetInstanceProcAddr spy_on(PFN_vkGetInstanceProcAddr load) {
  real_instance_loader = load;
  return load_instance_function;
}

void watch(Activity& activity, const std::function<void()>& work) {
  const Watching watching(&activity);
  work();
}

}  // namespace rainbench::gpu

void* operator new(std::size_t bytes) {
  if (rainbench::gpu::watched != nullptr) ++rainbench::gpu::watched->heap_allocations;
  if (void* memory = std::malloc(bytes > 0 ? bytes : 1)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
