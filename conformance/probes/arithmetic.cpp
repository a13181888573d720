#include <fmt/core.h>

#include <cmath>

#include "conformance/dice.h"
#include "conformance/probes/probe.h"
#include "reference/numerics/bounded.h"

namespace rainbench::conformance {
namespace {

constexpr std::uint32_t operand_count = 4096;

void hashes_exactly(Trial& trial) {
  Dice dice("hash", trial.session().options.seed);
  std::vector<reference::Words> keys{
      {1, 2, 3, 4}, {0, 0, 0, 0}, {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX}};
  while (keys.size() < operand_count) keys.push_back({dice.word(), dice.word(), dice.word(), dice.word()});
  const auto hashes = map_on_device<reference::Words>(trial.gpu(), "probe_hash", keys);
  trial.expect(hashes.front() == reference::Words{0x3622cd16, 0xf11471d8, 0xe1109b3f, 0x02b94c2f},
               "hash(1, 2, 3, 4) is not the documented value");
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto [a, b, c, d] = keys[i];
    const reference::Words wanted = reference::hash(a, b, c, d);
    std::size_t index = 4 * i;
    for (const auto word :
         {&reference::Words::x, &reference::Words::y, &reference::Words::z, &reference::Words::w}) {
      trial.expect_result(Probed::words, index++, fmt::format("a word of hash({}, {}, {}, {})", a, b, c, d),
                          hashes[i].*word, wanted.*word);
    }
  }
}

double float_ulp(double value) { return std::ldexp(1, std::max(std::ilogb(value), -126) - 23); }

// In the order of probe_arithmetic.comp.
enum class Opcode : std::uint32_t { add, multiply, divide, inversesqrt, sqrt, exp };

// An operation with what Vulkan allows it ("Precision and Operation of SPIR-V Instructions").
struct Operation {
  const char* name;
  Opcode code;
  double (*exact)(double a, double b);
  double (*allowed)(double a, double result);
  double (*operand)(Dice&);
};

double any_positive(Dice& dice) { return std::exp2(dice.between(-20, 20)); }
double any_sign(Dice& dice) { return dice.chance(0.5) ? any_positive(dice) : -any_positive(dice); }
double any_exponent(Dice& dice) { return -std::exp2(dice.between(-16, 6)); }
double either_neighbour(double, double result) { return float_ulp(result); }
double exact_exp(double a, double) { return std::exp(a); }

constexpr std::array<Operation, 5> operations{{
    {"add", Opcode::add, [](double a, double b) { return a + b; }, either_neighbour, any_sign},
    {"multiply", Opcode::multiply, [](double a, double b) { return a * b; }, either_neighbour, any_sign},
    {"divide", Opcode::divide, [](double a, double b) { return a / b; },
     [](double, double r) { return 2.5 * float_ulp(r); }, any_sign},
    {"inversesqrt", Opcode::inversesqrt, [](double a, double) { return 1 / std::sqrt(a); },
     [](double, double r) { return 2 * float_ulp(r); }, any_positive},
    // As 1 / inversesqrt: the error of the one, carried through the other.
    {"sqrt", Opcode::sqrt, [](double a, double) { return std::sqrt(a); },
     [](double, double r) {
       const double carried = 1 / (1 / r - 2 * float_ulp(1 / r)) - r;
       return carried + 2.5 * float_ulp(r + carried);
     },
     any_positive},
}};

constexpr Operation exp_to_the_ulp{"exp", Opcode::exp, exact_exp,
                                   [](double a, double r) { return (3 + 2 * std::abs(a)) * float_ulp(r); },
                                   any_exponent};

// The bounds count a ULP as 2^-23 of the value, which just below a power of two is twice the true one.
constexpr Operation exp_in_the_bounds{"exp", Opcode::exp, exact_exp,
                                      [](double a, double) { return reference::exp(a).error; }, any_exponent};

void stays_within_its_ulps(Trial& trial, const Operation& operation, std::uint32_t count,
                           std::uint32_t seed) {
  Dice dice(operation.name, seed);
  std::vector<std::array<float, 2>> pairs(count);
  for (auto& pair : pairs)
    pair = {static_cast<float>(operation.operand(dice)), static_cast<float>(operation.operand(dice))};
  const auto results = map_on_device<float>(trial.gpu(), "probe_arithmetic", pairs,
                                            {.push = std::as_bytes(std::span(&operation.code, 1))});
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [a, b] = pairs[i];
    const double exact = operation.exact(a, b);
    const std::string operands =
        operation.code <= Opcode::divide ? fmt::format("{}, {}", a, b) : fmt::format("{}", a);
    trial.expect_result(Probed::floats, i, fmt::format("{}({})", operation.name, operands), results[i], exact,
                        operation.allowed(a, exact));
  }
  reports::WorstValue& worst = *trial.result().worst;
  worst.ulps = std::abs(worst.actual - worst.expected) / float_ulp(worst.expected);
}

Case seeded_probe(const std::string& label, const Operation& operation) {
  return {"arithmetic/" + label, [&operation](Trial& trial) {
            stays_within_its_ulps(trial, operation, operand_count, trial.session().options.seed);
          }};
}

}  // namespace

Cases arithmetic_probes(Suite suite) {
  Cases cases{{"hash", hashes_exactly}};
  for (const Operation& operation : operations) cases.push_back(seeded_probe(operation.name, operation));
  cases.push_back(seeded_probe("exp/as-the-bounds-assume", exp_in_the_bounds));
  // Many operands and always the same: a driver that misses by little does so rarely, and its verdict must
  // not change with the seed.
  if (suite == Suite::full) {
    cases.push_back({"arithmetic/exp/to-the-ulp",
                     [](Trial& trial) { stays_within_its_ulps(trial, exp_to_the_ulp, 1U << 19, 0); }});
  }
  return cases;
}

}  // namespace rainbench::conformance
