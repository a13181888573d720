// The splash, as a compute shader with Direct3D's registers. build-splash compiles it.

Texture2D<float4> Scene : register(t0);
Texture2DArray<float4> Normals : register(t1);
SamplerState LinearClamp : register(s0);
SamplerState LinearRepeat : register(s1);
RWTexture2D<float4> Result : register(u0);

cbuffer Constants : register(b0) {
  float2 Size;       // at byte 0
  float2 Impact;     // 8
  float Age;         // 16
  float Duration;    // 20
  float Strength;    // 24
  float Tiling;      // 28
  float Scroll;      // 32
  float Page;        // 36
  float NextPage;    // 40
  float PageBlend;   // 44
  float Shading;     // 48
  float Vignette;    // 52
  uint Burst;        // 56
  uint Seed;         // 60
  uint EncodeSrgb;   // 64
};

uint4 Pcg4d(uint4 v) {
  v = v * 1664525u + 1013904223u;
  v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
  v ^= v >> 16;
  v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
  return v;
}

float3 ToSrgb(float3 c) {
  c = saturate(c);
  return lerp(1.055 * pow(c, 1.0 / 2.4) - 0.055, 12.92 * c, step(c, 0.0031308));
}

[numthreads(8, 8, 1)]
void Splash(uint3 id : SV_DispatchThreadID) {
  float2 p = id.xy + 0.5;
  if (any(p > Size)) return;
  float alive = saturate(1.0 - Age / Duration);

  float2 u = p / Size.y * Tiling - float2(0.0, Scroll);
  float3 n = lerp(Normals.SampleLevel(LinearRepeat, float3(u, Page), 0).rgb,
                  Normals.SampleLevel(LinearRepeat, float3(u, NextPage), 0).rgb, PageBlend);
  float2 q = p - (n.rg - 0.5) * (1.0 - n.b) * n.g * Strength * alive * Size.y;
  float ramp = n.g < 0.5 ? lerp(0.4, 1.0, 2.0 * n.g) : lerp(1.0, 1.8, 2.0 * n.g - 1.0);
  float3 c = Scene.SampleLevel(LinearClamp, q / Size, 0).rgb;
  c *= lerp(1.0, ramp, saturate(4.0 * (1.0 - n.b)) * Shading * alive);
  c = lerp(c, float3(0.8, 0.02, 0.02), smoothstep(0.8, 1.5, length(2.0 * p / Size - 1.0)) * Vignette * alive);

  float fade = saturate(1.0 - Age / 0.5) * alive;
  for (uint i = 0; i < (fade > 0.0 ? Burst : 0); ++i) {
    float3 unit = (Pcg4d(uint4(i, 0, 3, Seed)).xyz >> 8) / 16777216.0;
    float2 flight = float2(1.2 * (2.0 * unit.x - 1.0), 1.5 * Age - (0.4 + 1.2 * unit.y)) * Age;
    float radius = Size.y * lerp(0.006, 0.02, unit.z);
    c += float3(0.5, 0.6, 0.7) * smoothstep(0.0, 1.0, 1.0 - distance(p, Impact * Size + Size.y * flight) / radius) * fade;
  }

  Result[id.xy] = float4(EncodeSrgb != 0 ? ToSrgb(c) : c, Scene[id.xy].a);
}
