#pragma once

#include <string>
#include <vector>

#include "passes/harness/image_pass.h"

// What the passes that write tables share.
namespace rainbench {

// A kernel for each set, since each owns its table. `Kernel` has table().
template <class Kernel>
class PreparedTables : public Prepared {
 public:
  PreparedTables(std::string stage, std::uint32_t channels, gpu::Headless& gpu)
      : headless(gpu), stage_(std::move(stage)), channels_(channels) {}

  void poison() override {
    headless.run([&](gpu::Recorder& recorder) {
      for (const Kernel& kernel : per_set) poison_table(recorder, kernel.table());
    });
  }

  std::vector<Output> read(std::size_t set, RowSample sample) override {
    return one_stage(read_table(headless, stage_, per_set.at(set).table(), channels_, sample));
  }

  std::vector<std::string> notes() override {
    const std::size_t parts = per_set.front().table().parts().size();
    if (parts <= 1) return {};
    return {"output split among " + std::to_string(parts) + " buffers"};
  }

 protected:
  gpu::Headless& headless;
  std::vector<Kernel> per_set;

 private:
  std::string stage_;
  std::uint32_t channels_;
};

// Calls `take` with each line's numbers, in the order of `columns`, which the header may list in any order.
// Blank lines are passed over. NaN and infinity are kept, for the judge to fail. Throws InputError that names
// the line.
void read_csv_numbers(const std::string& text, const std::vector<std::string>& columns,
                      const std::function<void(std::span<const double> numbers)>& take);

}  // namespace rainbench
