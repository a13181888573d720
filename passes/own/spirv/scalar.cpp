#include "passes/own/spirv/scalar.h"

#include <fmt/core.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <spirv_cross/spirv_common.hpp>

#include "reference/numerics/storage.h"
#include "support/error.h"

namespace rainbench::own {

std::string Scalar::name() const {
  const char* family = kind == Kind::real ? "float" : kind == Kind::signed_whole ? "int" : "uint";
  return bits == 32 ? family : family + std::to_string(bits);
}

std::uint64_t Scalar::encode(double number) const {
  constexpr double largest_half = 65504;
  if (kind == Kind::real) {
    if (bits == 64) return std::bit_cast<std::uint64_t>(number);
    if (std::abs(number) <= (bits == 32 ? FLT_MAX : largest_half)) {
      const auto single = static_cast<float>(number);
      return bits == 32 ? std::bit_cast<std::uint32_t>(single) : reference::to_half(single);
    }
  } else {
    const double end = std::ldexp(1, static_cast<int>(kind == Kind::signed_whole ? bits - 1 : bits));
    if (number == std::floor(number) && number < end && number >= (kind == Kind::signed_whole ? -end : 0)) {
      return number < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(number))
                        : static_cast<std::uint64_t>(number);
    }
  }
  throw InputError(fmt::format("its type, {}, cannot hold {}", name(), number));
}

double Scalar::decode(std::uint64_t code) const {
  const auto word = static_cast<std::uint32_t>(code);
  if (kind == Kind::unsigned_whole) return static_cast<double>(code);
  if (kind == Kind::signed_whole)
    return bits == 64 ? static_cast<double>(static_cast<std::int64_t>(code))
                      : static_cast<std::int32_t>(word);
  if (bits == 64) return std::bit_cast<double>(code);
  return bits == 32 ? std::bit_cast<float>(word) : reference::from_half(static_cast<std::uint16_t>(word));
}

Scalar scalar_of(const spirv_cross::SPIRType& type) {
  using Type = spirv_cross::SPIRType;
  switch (type.basetype) {
    case Type::Half:
    case Type::Float:
    case Type::Double:
      return {Scalar::Kind::real, type.width};
    case Type::SByte:
    case Type::Short:
    case Type::Int:
    case Type::Int64:
      return {Scalar::Kind::signed_whole, type.width};
    default:
      return {Scalar::Kind::unsigned_whole, type.width};
  }
}

}  // namespace rainbench::own
