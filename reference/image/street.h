#pragma once

#include <vector>

#include "reference/image/paint.h"

// The parts of the night street. Metres: x right, y up, z along the street.
namespace rainbench::paint {

inline constexpr float eye_height = 1.7F;
inline constexpr float left_wall = -8, right_wall = 9.5F;
inline constexpr float left_kerb = -5, right_kerb = 6.3F;
inline constexpr float street_end = 135;

// Each side has a lamp every `lamp_spacing`, from its first one on.
inline constexpr float lamp_spacing = 18, lamp_height = 6.2F;
inline constexpr float first_left_lamp = 13.5F, first_right_lamp = 21;
inline constexpr Rgb lamp_colour{1, 0.56F, 0.2F};

// Reaches (u·z, height + v·z, z). A reflection starts from the eye's mirror image, below the ground.
struct Ray {
  float u = 0, v = 0;
  float height = eye_height;
  float spread = 0;  // a pixel's width at z = 1
};

struct Hit {
  Rgb colour;
  float z = 0;
};

// The buildings, the skyline or the sky, as if there were no ground.
Hit backdrop(const Ray& ray);

// Of the building at this place, or 0. Behind the camera, the street is its own mirror image.
float roof_height(float x, float z);

// What the lamps and shop windows cast on the ground.
Rgb ground_light(float x, float z);

// Dims a colour into the wet air.
Rgb hazed(Rgb colour, float z);

struct Point {
  float x = 0, y = 0;
};

// A flat cut-out that faces the camera: all within `radius` of the box, or of the line, between two points.
struct Cutout {
  Point from, to;
  float radius = 0;
  float z = 0;
  Rgb colour;
  bool is_line = false;
  Rgb sheen;  // added towards the top
};

// A light's halo in the air; it also leaves a streak on the road.
struct Glow {
  Point centre;
  Point reach;
  float z = 0;
  Rgb colour;
  float streak = 1;  // its brightness beside the halo's
};

struct Props {
  std::vector<Cutout> cutouts;  // the furthest first
  std::vector<Glow> glows;
};

// Lamps, signs, cars, wires and a walker.
Props street_props();

struct Ground {
  Rgb colour;
  float puddle = 0;  // 1 where it is a mirror
  float gloss = 0;   // how much of a light's streak it returns
  Point tilt;        // of the water, in [-1, 1]
};
Ground ground(const Ray& ray, float z);

}  // namespace rainbench::paint
