#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace spirv_cross {
struct SPIRType;
}

namespace rainbench::own {

struct Scalar {
  enum class Kind { real, signed_whole, unsigned_whole };

  Kind kind = Kind::real;
  std::uint32_t bits = 32;

  // "float", "uint16".
  [[nodiscard]] std::string name() const;
  // The number in this type, a signed one extended to 64 bits. Throws InputError if the type cannot hold it.
  [[nodiscard]] std::uint64_t encode(double number) const;
  [[nodiscard]] double decode(std::uint64_t code) const;
};

Scalar scalar_of(const spirv_cross::SPIRType& type);

}  // namespace rainbench::own
