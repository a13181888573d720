// A quad around each streak. All but its corners is in pixels.
layout(location = 0) flat out vec4 segment;  // its start, and the way to its end
layout(location = 1) flat out vec3 shape;    // its radius, what it adds at its middle, and its z

vec3 to_view(vec3 x) { return vec3(dot(x, row_right), dot(x, row_up), dot(x, row_forward)); }
vec2 on_screen(vec3 x) { return 0.5 * size + vec2(x.x, -x.y) / x.z; }

void main() {
  // Of its copies, only the nearest can be in sight.
  Particle particle = particle_of(gl_InstanceIndex);
  vec3 position = origin + particle.local;
  vec3 onward = vec3(region.x, has_eight_regions() ? region.y : 0.0, region.x);
  position += mix(vec3(0.0), onward, lessThan(position, -0.5 * region.xyx));

  vec3 centre = to_view(position);
  float fade = saturate((centre.z - 0.5) / 0.5) * saturate((sight - length(position)) / (sight / 4.0));
  if (!has_eight_regions())
    fade *= saturate(particle.local.y / 0.1) * saturate((region.y - particle.local.y) / 0.1);
  segment = vec4(0.0);
  shape = vec3(1.0);
  gl_Position = vec4(2.0, 2.0, 0.0, 1.0);
  if (fade <= 0.0) return;

  vec3 half_streak = to_view(particle.heading) * (streak_length * particle.scale / 2.0);
  vec2 start = on_screen(centre - half_streak), along = on_screen(centre + half_streak) - start;
  float exact = focal * radius * particle.scale / centre.z, thin = min(exact, 1.0);
  segment = vec4(start, along);
  shape = vec3(max(exact, 1.0), opacity * fade * (is_snow() ? thin * thin : thin), centre.z);

  // A little wider than the streak, since the rasteriser snaps its corners.
  vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
  vec2 axis = length(along) > 1e-6 ? normalize(along) : vec2(0.0, 1.0),
       outward = (2.0 * corner - 1.0) * (shape.x + 0.25);
  vec2 pixel = start + corner.y * along + outward.y * axis + outward.x * vec2(axis.y, -axis.x);
  gl_Position = vec4(2.0 * pixel / size - 1.0, 0.0, 1.0);
}
