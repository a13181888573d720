#include "conformance/scenarios/scenario.h"
#include "reference/image/builtin.h"

namespace rainbench::conformance {
namespace {

Adjust roofs(Extent texels, double middle = 2, double odd_share = 0) {
  return [=](Job& job, Dice& dice) { job.shelter = noise_shelter(texels, middle, 2, odd_share, dice); };
}

void street_roofs(Job& job, Dice& /*dice*/) { job.shelter = std::make_shared<Plane>(street_shelter()); }

}  // namespace

Scenarios shelter_scenarios(const Pass& pass) {
  if (!pass.reads.shelter) return {};
  // All four edges of the map are in view. Later words win.
  const auto under = [&](const std::string& label, const std::string& words, const Adjust& shelter) {
    const Settings settings = parse_settings(
        "count=4096 radius=0.03 opacity=2 sight=8 ceiling=6 shelter_corner=-2.3,1.2 shelter_size=4.1,4.7 " +
        words);
    Settings of_rain;
    for (const auto& [name, value] : settings) of_rain[pass.name == "frame" ? "rain." + name : name] = value;
    return in_the_open(label, settings_text(of_rain), {131, 97}).with(shelter);
  };
  const Scenario usual = under("sheltered", "", roofs({7, 5}));
  if (pass.name == "frame") {
    Scenario calm = under("sheltered-no-splash", "count=512", roofs({7, 5}));
    calm.settings += " splash.age=9";
    return {usual, calm};
  }
  return {
      usual.of(Content::noise),
      under("sheltered-by-one-texel", "", roofs({1, 1}, 4)),
      under("sheltered-finely", "", roofs({509, 257})),
      under("sheltered-beside-open-sky", "", roofs({13, 17}, 2, 0.2)),
      under("sheltered-1000-km", "camera=1e6,1.7,-999987.3 shelter_corner=999997.7,-999986.1", roofs({7, 5})),
      under("sheltered-8-regions",
            "regions=8 camera=13,-47,29 shelter_corner=10,25 shelter_size=6,9 yaw=-127", roofs({7, 5}, -47)),
      under("sheltered-crowded", "count=50000 sight=4 ceiling=4 radius=0.002 fov=120", roofs({7, 5}))
          .at({24, 16})
          .under(short_loops),
      under("sheltered-moving", "", roofs({7, 5}))
          .then({usual.settings + " camera=1,2.5,-1", usual.settings + " shelter_size=9,3"}),
      Scenario{"sheltered-street", "count=65536 radius=0.01 camera=0,1.7,-7", {320, 180}, Content::scene}
          .with(street_roofs)};
}

}  // namespace rainbench::conformance
