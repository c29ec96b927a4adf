// What a function did to a container stays when it throws.
// RUN: %check-lifted %s -fcoll-require-lift

#include "Inputs/containers.hpp"

#include <stdexcept>

APART static void check(int value) {
  if (value == 3)
    throw value;
}
APART static void fill(Vec<int> &values) {
  for (int i = 0;; ++i) {
    values.push_back(i);
    check(i);
  }
}
APART static void catchOther(Vec<int> &values, Set<int> &log) {
  try {
    log.insert(1);
    fill(values);
  } catch (const std::exception &) {
    log.insert(2);
  }
}
APART static void rethrow(Map<int, Vec<int>> &lists, Set<int> &log) {
  Vec<int> scratch(10);
  try {
    catchOther(lists[5], log);
  } catch (int value) {
    lists[value] = scratch;
    throw;
  }
}
APART static Vec<int> make(int count) {
  Vec<int> values;
  for (int i = 0; i < count; ++i) {
    check(i);
    values.push_back(i);
  }
  return values;
}

struct Guard {
  Vec<int> &log;
  ~Guard() { log.push_back(-1); }
};

int main() {
  Map<int, Vec<int>> lists;
  Set<int> log;
  try {
    rethrow(lists, log);
  } catch (int value) {
    SHOW(value + digest(lists) + digest(log));
  }

  Vec<int> a = make(2), b;
  for (int round = 0; round < 3; ++round) {
    try {
      Guard guard{b};
      fill(round == unknown(1) ? a : b);
    } catch (...) {
    }
    try {
      a = make(round * 2 + 1);
    } catch (int) {
      a.push_back(7);
    }
  }
  SHOW(digest(a) + digest(b));

  int sum = 0;
  try {
    for (int &value : b) {
      value += 1;
      sum += lists.at(value + 4).size();
    }
  } catch (const std::out_of_range &) {
    SHOW(sum + digest(b));
  }
  try {
    SHOW(a.at(unknown(99)));
  } catch (const std::out_of_range &) {
    SHOW(a.size());
  }
}
