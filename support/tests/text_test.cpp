#include "support/text.h"

#include <gtest/gtest.h>

#include <cmath>

namespace rainbench {
namespace {

TEST(ReadNumber, TakesOneWholeDecimalNumber) {
  EXPECT_EQ(read_number("-.5e+1"), -5);
  EXPECT_EQ(read_number("0.1"), 0.1);
  EXPECT_EQ(read_number("5e-324"), 5e-324);
  EXPECT_EQ(read_number("-inf"), -HUGE_VAL);
  EXPECT_TRUE(std::isnan(read_number("nan").value()));
  EXPECT_EQ(read_number(std::string_view("123", 2)), 12);
  for (const char* text : {"", "-", " 1", "1 ", "+1", "0x10", "1,5", "1e", "1e999", "1e-999"})
    EXPECT_EQ(read_number(text), std::nullopt) << text;
  EXPECT_EQ(read_number(std::string_view("1\0", 2)), std::nullopt);
}

}  // namespace
}  // namespace rainbench
