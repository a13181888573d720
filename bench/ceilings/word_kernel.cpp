#include "bench/ceilings/word_kernel.h"

#include <cmath>
#include <cstring>

#include "kernels/headless/headless.h"

namespace rainbench::bench {
namespace {

// A float holds 16 bits exactly, so a table of words has two channels: each one's low and high half.
constexpr std::uint32_t word_channels = 2;

float half_of_word(std::uint32_t word, std::size_t channel) {
  return static_cast<float>(channel == 0 ? word & 0xffffU : word >> 16);
}

gpu::Image checkerboard(gpu::Recorder& setup) {
  constexpr std::uint32_t side = 16;
  std::vector<std::uint32_t> texels(std::size_t{side} * side);
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = (i + i / side) % 2 == 0 ? 0 : UINT32_MAX;
  gpu::Image image(setup, {side, side}, VK_FORMAT_R8G8B8A8_UNORM, gpu::Access::read_only);
  setup.upload(image, std::as_bytes(std::span(texels)));
  return image;
}

class WordKernel : public Prepared {
 public:
  WordKernel(gpu::Headless& gpu, WordJob job, std::size_t sets) : gpu_(&gpu), job_(std::move(job)) {
    const std::uint64_t words = job_.table.pixels() + (job_.adds ? 1 : 0);
    while (outputs_.size() < sets) outputs_.emplace_back(gpu.device(), words * sizeof(std::uint32_t));
    if (job_.samples) gpu.run([&](gpu::Recorder& setup) { checkers_ = checkerboard(setup); });
    if (job_.input_shader.empty()) return;
    while (inputs_.size() < sets) inputs_.emplace_back(gpu.device(), job_.workload.bytes_read);
    gpu.run([&](gpu::Recorder& recorder) {
      for (const gpu::Buffer& input : inputs_) dispatch(recorder, job_.input_shader, {gpu::storage(input)});
    });
  }

  void record(gpu::Recorder& recorder, std::size_t set) override {
    const gpu::Binding output = gpu::storage(outputs_[set]);
    if (checkers_)
      return dispatch(recorder, job_.shader,
                      {gpu::sampled(checkers_->view(), gpu::Sampling::repeating), output});
    if (inputs_.empty()) return dispatch(recorder, job_.shader, {output});
    dispatch(recorder, job_.shader, {gpu::storage(inputs_[set]), output});
  }

  // No kernel stores zeros alone, so they are the poison.
  void poison() override {
    gpu_->run([&](gpu::Recorder& recorder) {
      for (const gpu::Buffer& buffer : outputs_) recorder.fill(buffer, 0);
    });
  }

  // No clear may sit in the timed path, so sums grow. This gives what one run added: NaN if there was none.
  std::vector<Output> read(std::size_t set, RowSample sample) override {
    Output table = Output::blank("words", job_.table, word_channels, sample);
    const std::vector<std::uint32_t> words = read_words(set, table.rows);
    const double runs = job_.adds ? read_words(set, {job_.table.height}).front() : 1;
    for (std::size_t index = 0; index < words.size(); ++index) {
      float* const halves = &table.values[word_channels * index];
      for (std::size_t half = 0; half < word_channels && !job_.adds; ++half)
        halves[half] = half_of_word(words[index], half);
      if (job_.adds) halves[0] = runs > 0 ? static_cast<float>(words[index] / runs) : NAN;
    }
    return {std::move(table)};
  }

 private:
  void dispatch(gpu::Recorder& recorder, const std::string& shader,
                std::initializer_list<gpu::Binding> bindings) const {
    const gpu::Pipeline& pipeline = recorder.device().pipeline(shader);
    if (!job_.count) return recorder.dispatch(pipeline, bindings, gpu::Items{});
    recorder.dispatch(pipeline, bindings, *job_.count,
                      gpu::each_of(recorder.device(), pipeline, *job_.count));
  }

  std::vector<std::uint32_t> read_words(std::size_t set, const std::vector<std::uint32_t>& rows) {
    const VkDeviceSize row_bytes = job_.table.width * sizeof(std::uint32_t);
    std::vector<VkBufferCopy> regions(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
      regions[i] = {rows[i] * row_bytes, i * row_bytes, row_bytes};
    const gpu::Buffer gathered(gpu_->device(), rows.size() * row_bytes, gpu::Memory::readback);
    gpu_->run([&](gpu::Recorder& recorder) {
      recorder.copy(outputs_[set], gathered, regions);
      recorder.full_barrier();
    });
    std::vector<std::uint32_t> words(rows.size() * job_.table.width);
    std::memcpy(words.data(), gathered.mapped().data(), gathered.bytes());
    return words;
  }

  gpu::Headless* gpu_;
  WordJob job_;
  std::vector<gpu::Buffer> outputs_;  // one for each set
  std::vector<gpu::Buffer> inputs_;
  std::optional<gpu::Image> checkers_;
};

std::vector<Expected> expect_words(const WordJob& job, RowSample sample) {
  Expected expected{Rows<Allowed>::blank("words", job.table, word_channels, sample)};
  for (std::size_t row = 0; row < expected.rows.size(); ++row) {
    for (std::uint32_t x = 0; x < job.table.width; ++x) {
      const std::uint32_t word = job.word(x, expected.rows[row]);
      for (std::uint32_t half = 0; half < word_channels; ++half)
        expected.at(x, row, half) = {half_of_word(word, half), 0};
    }
  }
  return {std::move(expected)};
}

}  // namespace

Pass word_pass(const std::string& name, WordJob (*job_for)(std::uint32_t bytes)) {
  const auto job_of = [job_for](const Settings& settings) {
    return job_for(settings.contains("bytes") ? static_cast<std::uint32_t>(std::stoul(settings.at("bytes")))
                                              : 1U << 20);
  };
  const auto prepare = [=](gpu::Headless& gpu, const Job& job, std::size_t sets) {
    return std::make_unique<WordKernel>(gpu, job_of(job.settings), sets);
  };
  Pass pass{.name = name, .implementations{{usual_variant, prepare}}};
  pass.parameters = [](const Settings& settings) {
    std::vector<Parameter> parameters;
    for (const auto& [key, value] : settings) parameters.push_back({.name = key, .value = value});
    return parameters;
  };
  pass.workload = [=](const Settings& settings, Extent, Format) { return job_of(settings).workload; };
  pass.reference = [=](const Job& job, const ReferenceRequest& request) {
    return expect_words(job_of(job.settings), request.sample);
  };
  return pass;
}

}  // namespace rainbench::bench
