//===- PolyTest.cpp - Polynomials -----------------------------------------===//

#include "memopt/Support/Poly.h"

#include "gtest/gtest.h"

using namespace memopt::loops;

namespace {
struct PolyTest : testing::Test {
  Poly x = Poly::variable(0), y = Poly::variable(1);
};
} // namespace

TEST_F(PolyTest, EqualSumsHaveOneForm) {
  EXPECT_TRUE((x + y) * (x - y) == x * x - y * y);
  EXPECT_TRUE(x * y == y * x);
  EXPECT_FALSE(x * y == x + y);
  EXPECT_TRUE((x + y - x - y).getTerms().empty());
}

TEST_F(PolyTest, KnowsAConstant) {
  EXPECT_TRUE((x + 3 - x).getIfConstant() == Integer(3));
  EXPECT_TRUE(Poly().getIfConstant() == Integer(0));
  EXPECT_FALSE((x + 3).getIfConstant());
}

TEST_F(PolyTest, CoefficientsDoNotWrap) {
  EXPECT_TRUE(Poly(powerOfTwo(62)) * powerOfTwo(62) * x == x * powerOfTwo(124));
  EXPECT_TRUE(Poly(INT64_MAX) + 1 == Poly(powerOfTwo(63)));
}

TEST_F(PolyTest, ListsEachVariableOnce) {
  EXPECT_EQ((y * y + x * y + 1).getVariables(),
            (llvm::SmallVector<unsigned>{0, 1}));
}

TEST_F(PolyTest, DividesByAVariable) {
  auto [quotient, remainder] = (x * x * y + x * 4 + y + 2).divide(0);
  EXPECT_TRUE(quotient == x * y + 4);
  EXPECT_TRUE(remainder == y + 2);
}

TEST_F(PolyTest, SubstitutesAllVariablesAtOnce) {
  Poly swapped = (x * x + y).substitute(
      [&](unsigned number) { return number ? x : y + 1; });
  EXPECT_TRUE(swapped == y * y + y * 2 + 1 + x);
}

TEST_F(PolyTest, HighPowersAreUnwieldy) {
  Poly power = x + y;
  EXPECT_FALSE(power.isUnwieldy());
  for (int round = 0; round < 4; ++round)
    power = power * power;
  EXPECT_TRUE(power.isUnwieldy());
}
