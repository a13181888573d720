#include "passes/inputs/sequence.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "passes/harness/settings.h"
#include "reference/params/settings.h"
#include "reference/shelter.h"
#include "support/error.h"

namespace rainbench {
namespace {

constexpr double longest_seconds = 3600;  // of the wetness model, and of any splash

std::string exact_text(double number) { return fmt::format("{}", number); }

std::string exact_text(const Vec3& vector) {
  return fmt::format("{},{},{}", vector[0], vector[1], vector[2]);
}

// Where a wind that changes steadily takes a particle.
Vec3 carried(Vec3 place, const Vec3& from, const Vec3& to, double seconds) {
  for (std::size_t axis = 0; axis < place.size(); ++axis)
    place[axis] += (from[axis] + to[axis]) / 2 * seconds;
  return place;
}

Settings frame_share(const Pass& pass, const Settings& settings) {
  if (pass.name != "frame" && !pass.at_frame)
    throw InputError("--frames plays the pass 'frame' or one of your own, not " + pass.name);
  check_settings(settings);
  if (!pass.at_frame) return settings_for(pass, settings);
  Settings start;
  for (const Parameter& own : pass.parameters(settings_for(pass, settings))) {
    if (std::ranges::count(pass.followed, own.name) > 0) start["rain." + own.name] = own.value;
  }
  return start;
}

// The model starts as the frame does, unless it is told otherwise.
Settings model_share(const Settings& settings, const FrameParams& start) {
  Settings share = settings_for(find_pass("wetness"), settings);
  share.try_emplace("pitch", exact_text(start.rain.pitch));
  if (settings_for(find_pass("frame"), settings).contains("lens.wetness"))
    share.try_emplace("start", exact_text(start.lens.wetness));
  return share;
}

// As "wetness.NAME". The others choose samples and players, of which a sequence has its own.
Settings changed_in_model(const Settings& share, const FrameParams& start) {
  const Pass& model = find_pass("wetness");
  const std::vector<Parameter> usual = model.parameters(model_share({}, start));
  Settings changed;
  for (const Parameter& given : model.parameters(share)) {
    const bool unread =
        given.name == "seconds" || given.name == "players" || given.name == "every" || given.name == "seed";
    if (!unread && given.value != std::ranges::find(usual, given.name, &Parameter::name)->value)
      changed["wetness." + given.name] = given.value;
  }
  return changed;
}

}  // namespace

Sequence::Sequence(const Pass& pass, const Settings& settings, std::span<const TimelineEntry> entries,
                   std::uint32_t frames, double fps, const Plane* shelter)
    : pass_(&pass),
      own_settings_(settings_for(pass, settings)),
      fps_(fps),
      settings_(frame_share(pass, settings)),
      start_(with_settings(FrameParams{}, settings_)),
      regions_(start_.rain),
      entries_(in_time_order(entries)),
      cameras_{{0, start_.rain.camera}},
      yaws_{{0, {start_.rain.yaw}}},
      winds_{{0, start_.rain.velocity}},
      travels_(1) {
  const double seconds = (frames - 1) / fps;
  if (seconds > longest_seconds) {
    throw InputError(fmt::format("{} frames at {:g} a second are over the limit of {:g} seconds", frames, fps,
                                 longest_seconds));
  }
  if (pass.at_frame && pass.followed.empty()) return;
  for (const TimelineEntry& entry : entries_) {
    const Situation then = entry.applied_to({});
    if (entry.changes.contains("camera")) cameras_.push_back({entry.time, then.camera});
    if (entry.changes.contains("yaw")) yaws_.push_back({entry.time, {then.yaw}});
    if (!entry.changes.contains("velocity")) continue;
    travels_.push_back(
        carried(travels_.back(), winds_.back().value, then.velocity, entry.time - winds_.back().time));
    winds_.push_back({entry.time, then.velocity});
  }

  Job model{.settings = model_share(settings, start_)};
  const WetnessParams params = with_settings(WetnessParams{}, model.settings);
  further_parameters_ = changed_in_model(model.settings, start_);
  steps_a_second_ = params.rate;
  const auto says_outdoors = [](const TimelineEntry& entry) { return entry.changes.contains("outdoors"); };
  const bool shelter_decides =
      shelter != nullptr && params.initial.outdoors && std::ranges::none_of(entries_, says_outdoors);
  model.timeline = exposure_timeline(shelter_decides ? with_shelter_crossings(*shelter, seconds) : entries_,
                                     model.settings);
  model.settings["seconds"] = exact_text(seconds);
  model.settings["players"] = model.settings["every"] = "1";
  wetness_ = values_of(find_pass("wetness").reference(model, {}).front()).values;

  situation_ = {.exposure = params.initial, .impact = start_.splash.impact};
  if (settings_.contains("splash.age")) {
    hit_time_ = -start_.splash.age;
    further_parameters_["splash.begun"] = "true";
  }
}

std::vector<TimelineEntry> Sequence::with_shelter_crossings(const Plane& shelter, double seconds) const {
  std::vector<TimelineEntry> all = entries_;
  ParticleParams rain = start_.rain;
  bool outdoors = true;
  for (std::uint32_t step = 0; step <= seconds * steps_a_second_; ++step) {
    const double time = step / steps_a_second_;
    rain.camera = glide(cameras_, time);
    if ((reference::share_in_the_open(shelter, rain, {}).value >= 0.5) == outdoors) continue;
    outdoors = !outdoors;
    all.push_back({time, {{"outdoors", outdoors ? "true" : "false"}}});
  }
  return all;
}

Vec3 Sequence::blown_at(double time) const {
  const auto last = std::prev(std::ranges::upper_bound(winds_, time, {}, &Keyframe::time));
  const Vec3 wind = glide(winds_, time);
  Vec3 blown = carried(travels_[last - winds_.begin()], last->value, wind, time - last->time);
  const ParticleParams& first = start_.rain;
  for (std::size_t axis = 0; axis < blown.size(); ++axis)
    blown[axis] += first.blown[axis] + first.time * (first.velocity[axis] - wind[axis]) - time * wind[axis];
  return blown;
}

Vec3 Sequence::glide(const std::vector<Keyframe>& keyframes, double time) {
  const auto to = std::ranges::upper_bound(keyframes, time, {}, &Keyframe::time);
  Vec3 value = std::prev(to)->value;
  if (to == keyframes.end()) return value;
  const double share = (time - std::prev(to)->time) / (to->time - std::prev(to)->time);
  for (std::size_t axis = 0; axis < value.size(); ++axis)
    value[axis] = std::lerp(value[axis], to->value[axis], share);
  return value;
}

Moment Sequence::next() {
  constexpr double rounding = 1e-6;
  const double time = frame_++ / fps_;
  if (pass_->at_frame && pass_->followed.empty())
    return {.time = time, .settings = pass_->at_frame(own_settings_, frame_ - 1, fps_)};
  for (; next_entry_ < entries_.size() && entries_[next_entry_].time <= time + rounding; ++next_entry_) {
    situation_ = entries_[next_entry_].applied_to(situation_);
    if (situation_.hit) hit_time_ = entries_[next_entry_].time;
  }
  const auto step = static_cast<std::size_t>(time * steps_a_second_ + rounding);
  const Vec3 camera = glide(cameras_, time);
  const Exposure& exposure = situation_.exposure;

  Moment moment{time, wetness_[std::min(step, wetness_.size() - 1)], regions_.follow(camera), settings_};
  Settings& settings = moment.settings;
  settings["rain.time"] = exact_text(start_.rain.time + time);
  settings["rain.camera"] = exact_text(camera);
  if (winds_.size() > 1) {
    settings["rain.velocity"] = exact_text(glide(winds_, time));
    settings["rain.blown"] = exact_text(blown_at(time));
  }
  settings["rain.yaw"] = exact_text(glide(yaws_, time)[0]);
  settings["rain.pitch"] = exact_text(exposure.pitch);
  settings["rain.count"] = exact_text(exposure.outdoors ? std::round(start_.rain.count * exposure.rain) : 0);
  settings["splash.age"] =
      exact_text(hit_time_ ? std::clamp(time - *hit_time_, 0.0, longest_seconds) : longest_seconds);
  settings["splash.impact"] = fmt::format("{},{}", situation_.impact[0], situation_.impact[1]);
  settings["lens.wetness"] = exact_text(moment.wetness);
  if (!pass_->at_frame) return moment;
  Settings own = pass_->at_frame(own_settings_, frame_ - 1, fps_);
  for (const std::string& name : pass_->followed) {
    if (settings.contains("rain." + name)) own[name] = settings["rain." + name];
  }
  return {.time = time, .settings = own};
}

}  // namespace rainbench
