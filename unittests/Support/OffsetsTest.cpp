//===- OffsetsTest.cpp - Sets of offsets, against sets that are listed out
//-===//

#include "memopt/Support/Offsets.h"

#include "llvm/Support/raw_ostream.h"
#include "gtest/gtest.h"

#include <vector>

using namespace memopt;

static bool holds(const Offsets &set, int64_t number) {
  return set.findFrom(number) == number;
}

/// The members of `set` that lie near zero.
static std::vector<int64_t> list(const Offsets &set) {
  std::vector<int64_t> members;
  for (int64_t number = -12; number <= 12; ++number)
    if (holds(set, number))
      members.push_back(number);
  return members;
}

static std::vector<Offsets> getSamples() {
  std::vector<Offsets> samples{Offsets::onward(), Offsets::anywhere(),
                               Offsets::get(2, Offsets::kUnbounded, 4, 2)};
  for (int min : {-7, -1, 0, 3})
    for (int count : {1, 2, 3})
      for (int stride : {1, 2, 3, 4})
        samples.push_back(
            Offsets::get(min, min + (count - 1) * stride, stride, min));
  return samples;
}

TEST(Offsets, BoundsMoveInToMembers) {
  Offsets set = Offsets::get(1, 11, 4, 2);
  EXPECT_EQ(list(set), (std::vector<int64_t>{2, 6, 10}));
  EXPECT_EQ(set, Offsets::get(2, 10, 4, 6));
  EXPECT_EQ(Offsets::get(3, 6, 4, 1).getConstant(), 5);
}

TEST(Offsets, WhatDoesNotFitIsAnywhere) {
  EXPECT_EQ(Offsets::exactly(int64_t(1) << 40), Offsets::anywhere());
  EXPECT_EQ(Offsets::exactly(4) * INT64_MIN, Offsets::anywhere());
  EXPECT_FALSE((Offsets::get(0, 1 << 20) * (1 << 20)).isBounded());
}

TEST(Offsets, SumHoldsEverySum) {
  for (const Offsets &first : getSamples())
    for (const Offsets &second : getSamples())
      for (int64_t left : list(first))
        for (int64_t right : list(second))
          ASSERT_TRUE(holds(first + second, left + right))
              << left << " + " << right;
}

TEST(Offsets, ProductHoldsEveryProduct) {
  for (const Offsets &set : getSamples())
    for (int64_t factor : {-8, -1, 0, 1, 3})
      for (int64_t member : list(set))
        ASSERT_TRUE(holds(set * factor, member * factor))
            << member << " * " << factor;
}

TEST(Offsets, ArithmeticKeepsTheStride) {
  EXPECT_EQ(Offsets::get(0, 9) * 12 + Offsets::exactly(4),
            Offsets::get(4, 112, 12, 4));
  EXPECT_EQ(Offsets::exactly(8).repeated(),
            Offsets::get(0, Offsets::kUnbounded, 8));
}

TEST(Offsets, Prints) {
  std::string text;
  llvm::raw_string_ostream(text) << Offsets::exactly(8) << ", "
                                 << Offsets::get(4, Offsets::kUnbounded, 12, 4);
  EXPECT_EQ(text, "8, 4..* by 12");
}

TEST(Extent, OverlapsWhereverAByteIsShared) {
  for (const Offsets &first : getSamples())
    for (const Offsets &second : getSamples()) {
      bool shares = false;
      for (int64_t left : list(first))
        for (int64_t right : list(second))
          shares |= left < right + 1 && right < left + 2;
      bool overlaps = Extent{first, 2}.overlaps({second, 1});
      ASSERT_TRUE(overlaps || !shares);
      ASSERT_TRUE(overlaps == shares || first.stride || second.stride);
    }
}

TEST(Extent, TwoFieldsOfAnArrayDoNotOverlap) {
  Offsets elements = Offsets::onward() * 16;
  EXPECT_FALSE(
      (Extent{elements, 8}.overlaps({elements + Offsets::exactly(8), 8})));
  EXPECT_TRUE(
      (Extent{elements, 9}.overlaps({elements + Offsets::exactly(8), 8})));
}
