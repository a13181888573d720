#include "passes/inputs/sources.h"

#include <fmt/core.h>

#include <set>

#include "passes/harness/host_work.h"
#include "passes/inputs/shelter.h"
#include "reference/image/builtin.h"
#include "reference/image/resample.h"
#include "reference/numerics/storage.h"
#include "reference/params/names.h"
#include "support/digest.h"
#include "support/error.h"

namespace rainbench {
namespace {

// Small, yet any change to the scene shows in it.
constexpr Extent scene_thumbnail{96, 54};

template <class Value>
std::shared_ptr<const Value> to_shared(Value value) {
  return std::make_shared<const Value>(std::move(value));
}

template <class Texel>
std::string content_hash(const Grid<Texel>& grid) {
  return Digest().add(to_string(grid.size())).add(std::as_bytes(grid.texels())).hex();
}

std::string content_hash(const FlipBook& book) {
  Digest digest;
  for (const NormalPage& page : book) digest.add(content_hash(page));
  return digest.hex();
}

}  // namespace

std::string with_shelter(const std::string& input_hash, const Plane& shelter) {
  return Digest().add(input_hash).add(content_hash(shelter)).hex();
}

struct Sources::State {
  SourceFiles files;
  Remarks remarks;
  std::set<Format> warned;

  std::optional<Image> own_frame;
  std::shared_ptr<const Plane> own_depth;
  std::shared_ptr<const Plane> shelter;
  std::shared_ptr<const FlipBook> pages;  // the built-in ones are made when first needed
  std::shared_ptr<const StreakTexture> streaks;

  struct Latest {
    Format format = Format::rgba16f;
    std::shared_ptr<const Image> frame;
    std::shared_ptr<const Plane> depth;
  } latest;

  std::string frame_hash, depth_hash, pages_hash, streaks_hash;

  void check_depth_fits(Extent size, std::string_view what) const {
    if (!own_depth || own_depth->size() == size) return;
    throw InputError(fmt::format("cannot use '{}' as depth: it is {}, but {} is {}", files.depth->string(),
                                 to_string(own_depth->size()), what, to_string(size)));
  }

  void make_frame(Extent size, Format format) {
    if (latest.frame && latest.frame->size() == size && latest.format == format) return;
    latest = {};  // first, so that two large frames are never held at once
    const auto depth =
        own_depth && own_depth->size() != size ? to_shared(resample(*own_depth, size)) : own_depth;
    if (!own_frame) {
      Scene scene = night_street(size);
      reference::quantise(scene.colour, format);
      latest = {format, to_shared(std::move(scene.colour)),
                depth ? depth : to_shared(std::move(scene.depth))};
      return;
    }
    Image frame = resample(*own_frame, size);
    const std::size_t clamped = reference::quantise(frame, format);
    if (clamped > 0 && warned.insert(format).second) {
      remarks.warn(fmt::format("'{}' has colour outside the range of {}: {} of its values at {} are clamped",
                               files.input->string(), to_string(format), clamped, to_string(size)));
    }
    latest = {format, to_shared(std::move(frame)), depth};
  }

  const std::shared_ptr<const FlipBook>& need_pages() {
    if (!pages) pages = to_shared(builtin_flip_book());
    return pages;
  }

  const std::shared_ptr<const StreakTexture>& need_streaks() {
    if (!streaks) streaks = to_shared(builtin_streaks());
    return streaks;
  }

  void hash_frame_and_depth() {
    if (!frame_hash.empty()) return;
    if (own_frame) {
      frame_hash = content_hash(*own_frame);
    } else {
      const Scene scene = night_street(scene_thumbnail);
      frame_hash = "built-in " + content_hash(scene.colour);
      depth_hash = "built-in " + content_hash(scene.depth);
    }
    if (own_depth) depth_hash = content_hash(*own_depth);
  }
};

Sources::Sources(const SourceFiles& files, Warn warn, Remarks::Listener note)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.files = files;
  Remarks& remarks = state.remarks;
  if (warn) remarks.warn = std::move(warn);
  if (note) remarks.note = std::move(note);
  if (files.input) state.own_frame = read_colour(*files.input, files.png, files.input_layer, remarks);
  if (files.depth) state.own_depth = to_shared(read_depth(*files.depth, files.depth_layout, remarks));
  if (files.input)
    state.check_depth_fits(state.own_frame->size(), fmt::format("'{}'", files.input->string()));
  if (!files.normals.empty())
    state.pages = to_shared(read_flip_book(files.normals, files.green, files.normals_layout, remarks));
  if (files.shelter) state.shelter = to_shared(read_shelter(*files.shelter, files.shelter_channel, remarks));
  if (files.texture) state.streaks = to_shared(read_streaks(*files.texture, files.texture_channel, remarks));
}

Sources::Sources(Sources&&) noexcept = default;
Sources& Sources::operator=(Sources&&) noexcept = default;
Sources::~Sources() = default;

std::optional<Extent> Sources::own_size() const {
  return state_->own_frame ? std::optional(state_->own_frame->size()) : std::nullopt;
}

const Plane* Sources::shelter() const { return state_->shelter.get(); }

void Sources::check_depth_fits(Extent size) const {
  if (!state_->own_frame) state_->check_depth_fits(size, "the frame (--size)");
}

Job Sources::job(const Pass& pass, Settings settings, Extent size, Format format) {
  State& state = *state_;
  const HostWork work;
  pass.parameters(settings);
  pass.workload(settings, size, format);

  Job job{.settings = std::move(settings), .format = format};
  if (pass.reads.frame) {
    state.make_frame(size, format);
    job.frame = state.latest.frame;
    if (pass.reads.depth) {
      job.depth = state.latest.depth;
      job.depth_buffer = state.files.depth_buffer;
    }
  }
  if (pass.reads.shelter) job.shelter = state.shelter;
  if (pass.reads.pages) job.pages = state.need_pages();
  if (pass.reads.streaks) job.streaks = state.need_streaks();
  return job;
}

std::string Sources::input_hash(const Pass& pass, Extent size, Format format) {
  State& state = *state_;
  Digest digest;
  if (pass.reads.frame) {
    state.hash_frame_and_depth();
    digest.add(state.frame_hash).add(to_string(size)).add(to_string(format));
    if (pass.reads.depth) digest.add(state.depth_hash);
    if (const auto& buffer = state.files.depth_buffer; buffer && pass.reads.depth)
      digest.add(fmt::format("{} {} {}", buffer->name(), buffer->near_metres, buffer->far_metres));
  }
  if (pass.reads.pages) {
    if (state.pages_hash.empty()) state.pages_hash = content_hash(*state.need_pages());
    digest.add(state.pages_hash);
  }
  if (pass.reads.streaks) {
    if (state.streaks_hash.empty()) state.streaks_hash = content_hash(*state.need_streaks());
    digest.add(state.streaks_hash);
  }
  return pass.reads.shelter && state.shelter ? with_shelter(digest.hex(), *state.shelter) : digest.hex();
}

}  // namespace rainbench
