//===- SetPoolTest.cpp - Interned sets ------------------------------------===//

#include "memopt/Support/SetPool.h"

#include "gtest/gtest.h"

#include <vector>

using memopt::detail::SetPool;

static SetPool::Set makeSet(std::initializer_list<unsigned> members) {
  SetPool::Set set;
  for (unsigned member : members)
    set.set(member);
  return set;
}

TEST(SetPool, OnlyEqualSetsShareAnAddress) {
  SetPool pool;
  EXPECT_EQ(pool.intern(makeSet({1, 900})), pool.intern(makeSet({900, 1})));
  EXPECT_NE(pool.intern(makeSet({1, 900})), pool.intern(makeSet({1})));
  EXPECT_NE(pool.intern(makeSet({})), pool.intern(makeSet({0})));
}

TEST(SetPool, KeepsACopyOfItsOwn) {
  SetPool pool;
  SetPool::Set set = makeSet({4});
  const SetPool::Set *kept = pool.intern(set);
  set.set(5);
  EXPECT_EQ(*kept, makeSet({4}));
}

TEST(SetPool, AddressesSurviveGrowth) {
  SetPool pool;
  std::vector<const SetPool::Set *> kept(5000);
  for (unsigned number = 0; number < kept.size(); ++number)
    kept[number] = pool.intern(makeSet({number, 2 * number}));
  for (unsigned number = 0; number < kept.size(); ++number)
    ASSERT_EQ(kept[number], pool.intern(makeSet({number, 2 * number})));
}
