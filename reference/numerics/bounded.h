#pragma once

#include <algorithm>
#include <cmath>

// A formula run on Bounded gives its value in doubles, and how far from it a float computation may land under
// Vulkan's precision rules. docs/conformance.md derives each rule.
namespace rainbench::reference {

// No float's ULP is a larger share of it. An operation may round either way, so it costs a whole one.
inline constexpr double float_ulp = 0x1p-23;
// Anything smaller may be flushed to 0.
inline constexpr double least_float = 0x1p-126;
// Stands for "any value" while keeping the arithmetic finite.
inline constexpr double unbounded = 1e30;

constexpr double rounding(double size, double ulps = 1) { return ulps * float_ulp * size + least_float; }

// The same as `== 0`, but one branch, where x86 needs a second for NaN.
inline bool is_zero(double value) { return std::abs(value) <= 0; }

inline bool is_float(double value) {
  return static_cast<float>(value) == value && (value == 0 || std::abs(value) >= least_float);
}

struct Bounded {
  double value = 0;
  double error = 0;

  Bounded() = default;
  Bounded(double exact, double bound) : value(exact), error(bound) {}

  // A constant or parameter, which reaches the kernel as a float.
  Bounded(double given) : value(given), error(is_float(given) ? 0 : rounding(std::abs(given))) {}

  [[nodiscard]] double low() const { return value - error; }
  [[nodiscard]] double high() const { return value + error; }
  [[nodiscard]] double largest() const { return std::abs(value) + error; }
  [[nodiscard]] bool is_exactly(double number) const { return is_zero(error) && is_zero(value - number); }
};

// The result of an operation that is correct to `ulps` of `size`, on inputs whose errors add `carried`.
inline Bounded rounded(double value, double carried, double size, double ulps = 1) {
  if (is_zero(carried) && is_float(value)) return {value, 0};
  return {value, carried + rounding(size + carried, ulps)};
}

// `value`, where the kernel's may be anything from `low` to `high`.
inline Bounded spanning(double value, double low, double high) {
  return {value, std::max(value - low, high - value)};
}

inline Bounded operator-(Bounded a) { return {-a.value, a.error}; }

// Rounds at the size of the operands too, since sums may be reordered.
inline Bounded operator+(Bounded a, Bounded b) {
  if (a.is_exactly(0)) return b;
  if (b.is_exactly(0)) return a;
  const double sum = a.value + b.value;
  // A term that is too small for a double's digits still lets a float round away from the other.
  const double lost = std::abs(sum - a.value - b.value) + std::abs(sum - b.value - a.value);
  return rounded(sum, a.error + b.error + lost,
                 std::max({std::abs(sum), std::abs(a.value), std::abs(b.value)}));
}

inline Bounded operator-(Bounded a, Bounded b) { return a + -b; }

inline Bounded operator*(Bounded a, Bounded b) {
  if (a.is_exactly(1)) return b;
  if (b.is_exactly(1)) return a;
  const double product = a.value * b.value;
  return rounded(product, std::abs(a.value) * b.error + b.largest() * a.error, std::abs(product));
}

inline Bounded operator/(Bounded a, Bounded b) {
  const double quotient = a.value / b.value;
  const double least_divisor = std::abs(b.value) - b.error;
  if (least_divisor <= 0) return {quotient, unbounded};
  if (a.is_exactly(0)) return a;
  const double carried = (a.error + std::abs(quotient) * b.error) / least_divisor;
  return {quotient, carried + rounding(std::abs(quotient) + carried, 2.5)};
}

inline Bounded min(Bounded a, Bounded b) {
  return spanning(std::min(a.value, b.value), std::min(a.low(), b.low()), std::min(a.high(), b.high()));
}

inline Bounded max(Bounded a, Bounded b) { return -min(-a, -b); }

inline Bounded clamp(Bounded x, double low, double high) {
  return spanning(std::clamp(x.value, low, high), std::clamp(x.low(), low, high),
                  std::clamp(x.high(), low, high));
}

inline Bounded sat(Bounded x) { return clamp(x, 0, 1); }

// One step, and not its three operations: those would count the error of `a` twice.
inline Bounded mix(Bounded a, Bounded b, Bounded t) {
  if (t.is_exactly(0) || (a.is_exactly(0) && b.is_exactly(0))) return a;
  const double carried = std::abs(1 - t.value) * a.error + std::abs(t.value) * b.error +
                         (std::abs(b.value - a.value) + a.error + b.error) * t.error;
  // Covers a + (b - a)t and a(1 - t) + bt alike.
  const double size = a.largest() * std::max(1.0, t.largest()) + b.largest() * t.largest();
  return {a.value + (b.value - a.value) * t.value, carried + rounding(size, 3)};
}

inline Bounded smooth(Bounded x) {
  const Bounded t = sat(x);
  if (t.is_exactly(0) || t.is_exactly(1)) return t;
  const auto curve = [](double at) { return at * at * (3 - 2 * at); };
  const double high = curve(std::min(t.high(), 1.0));
  const Bounded moved = spanning(curve(t.value), curve(std::max(t.low(), 0.0)), high);
  return {moved.value, moved.error + rounding(high, 4)};
}

// A length moves no further than its vector does. The squares and their sum cost 1.5 ULP after the root, and
// the root, as 1 / inversesqrt, 4.5. The squares of anything below 2^-63 may be flushed.
inline Bounded length(Bounded x, Bounded y, Bounded z = {}) {
  const auto norm = [](double a, double b, double c) { return std::sqrt(a * a + b * b + c * c); };
  const double value = norm(x.value, y.value, z.value);
  const double carried = norm(x.error, y.error, z.error);
  return {value, carried + rounding(value + carried, 6) + 0x1p-62};
}

inline Bounded exp(Bounded x) {
  const double high = std::exp(std::min(x.high(), 69.0));
  const Bounded moved = spanning(std::exp(x.value), std::exp(x.low()), high);
  return {moved.value, x.high() > 69 ? unbounded : moved.error + rounding(high, 3 + 2 * x.largest())};
}

// For a sum that the kernel keeps in integers, which adds no rounding.
inline Bounded add_exactly(Bounded a, Bounded b) { return {a.value + b.value, a.error + b.error}; }

struct Point {
  Bounded x;
  Bounded y;
};

// A segment moves no further than its ends do, wherever along it the nearest point is found. The arithmetic
// costs 12 ULP of the lengths involved, and 2 of the coordinates that they are taken from.
inline Bounded distance_to_segment(double x, double y, const Point& from, const Point& to) {
  const auto norm = [](double a, double b) { return std::sqrt(a * a + b * b); };
  const double along_x = to.x.value - from.x.value;
  const double along_y = to.y.value - from.y.value;
  const double off_x = x - from.x.value;
  const double off_y = y - from.y.value;
  const double square = along_x * along_x + along_y * along_y;
  const double t = square > 0 ? std::clamp((off_x * along_x + off_y * along_y) / square, 0.0, 1.0) : 0;
  const double carried = std::max(norm(from.x.error, from.y.error), norm(to.x.error, to.y.error));
  const double lengths = std::abs(off_x) + std::abs(off_y) + std::abs(along_x) + std::abs(along_y);
  return {norm(off_x - t * along_x, off_y - t * along_y),
          carried + rounding(lengths + carried, 12) + rounding(std::abs(x) + std::abs(y), 2)};
}

}  // namespace rainbench::reference
