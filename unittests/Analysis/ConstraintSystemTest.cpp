//===- ConstraintSystemTest.cpp - Integer solutions of inequalities -------===//

#include "memopt/Analysis/Dependence/ConstraintSystem.h"

#include "gtest/gtest.h"

#include <array>
#include <random>

using namespace memopt::loops;

/// A new unknown from zero up to, but not including, `limit`.
static Poly addBelow(ConstraintSystem &system, const Poly &limit) {
  Poly unknown = system.addUnknown();
  system.requireAtLeastZero(unknown);
  system.requireAtLeastZero(limit - 1 - unknown);
  return unknown;
}

TEST(ConstraintSystem, FindsAContradiction) {
  ConstraintSystem system;
  Poly index = addBelow(system, 10);
  system.requireAtLeastZero(index - 9);
  EXPECT_TRUE(system.maySolve());
  system.requireAtLeastZero(index - 10);
  EXPECT_FALSE(system.maySolve());
}

TEST(ConstraintSystem, EvenIsNeverOdd) {
  ConstraintSystem system;
  Poly first = system.addUnknown(), second = system.addUnknown();
  system.requireZeroExactly(first * 2 - (second * 2 + 1));
  EXPECT_FALSE(system.maySolve());
}

/// Whether `a[i * n + j]` may be one element in two rows, if `j < n + excess`.
static bool rowsMayMeet(int64_t excess) {
  ConstraintSystem system;
  Poly width = system.addUnknown(/*isParameter=*/true);
  Poly row = system.addUnknown(), laterRow = system.addUnknown();
  Poly column = addBelow(system, width + excess),
       otherColumn = addBelow(system, width + excess);
  system.requireAtLeastZero(laterRow - row - 1);
  system.requireZeroExactly(row * width + column -
                            (laterRow * width + otherColumn));
  return system.maySolve();
}

TEST(ConstraintSystem, TellsTheRowsOfAMatrixApart) {
  EXPECT_FALSE(rowsMayMeet(0));
  EXPECT_TRUE(rowsMayMeet(1));
}

/// Whether two of the first `count` numbers may be equal in eight bits.
static bool bytesMayRepeat(int64_t count) {
  ConstraintSystem system;
  Poly first = addBelow(system, count), later = addBelow(system, count);
  system.requireAtLeastZero(later - first - 1);
  system.requireZeroExactly(later - first + system.addWraps(8));
  return system.maySolve();
}

TEST(ConstraintSystem, KnowsWhenACounterWraps) {
  EXPECT_FALSE(bytesMayRepeat(256));
  EXPECT_TRUE(bytesMayRepeat(257));
}

/// Whether `x + 1` may be below `x` in 32 bits, if `x` is below `limit`.
static bool sumMayFall(const Poly &limit) {
  ConstraintSystem system;
  Poly x = addBelow(system, limit), sum = addBelow(system, powerOfTwo(32));
  system.requireZero(x + 1 + system.addWraps(32) - sum);
  system.requireAtLeastZero(x - sum - 1);
  return system.maySolve();
}

TEST(ConstraintSystem, FindsASolutionThatMustWrap) {
  EXPECT_TRUE(sumMayFall(powerOfTwo(32)));
  EXPECT_FALSE(sumMayFall(powerOfTwo(32) - 1));
}

TEST(ConstraintSystem, HeedsLargeBounds) {
  ConstraintSystem system;
  Poly x = addBelow(system, 10);
  EXPECT_TRUE(system.maySolve());
  system.requireAtLeastZero(x - powerOfTwo(40));
  EXPECT_FALSE(system.maySolve());
}

// The equation is `a * n * x + b * x + c * y + d == 0`, with each unknown from
// 0 to 5.
TEST(ConstraintSystem, AgreesWithASearch) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): each run must be the same.
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::array<int64_t, 4> numbers;
    for (int64_t &number : numbers)
      number = int64_t(random() % 15) - 7;
    auto [a, b, c, d] = numbers;
    a = trial % 2 ? a : 0;
    bool hasSolution = false;
    for (int64_t point = 0; point < 216; ++point) {
      int64_t n = point % 6, x = point / 6 % 6, y = point / 36;
      hasSolution |= a * n * x + b * x + c * y + d == 0;
    }
    ConstraintSystem system;
    Poly n = system.addUnknown(/*isParameter=*/true);
    system.requireAtLeastZero(n);
    system.requireAtLeastZero(Poly(5) - n);
    Poly x = addBelow(system, 6), y = addBelow(system, 6);
    system.requireZeroExactly(n * x * a + x * b + y * c + d);
    // Only a linear system is decided exactly.
    if (hasSolution || !a)
      ASSERT_EQ(system.maySolve(), hasSolution) << "trial " << trial;
  }
}
