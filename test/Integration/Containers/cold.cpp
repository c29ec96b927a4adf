// Most of the lookups and appends of `main` are calls, since they are in no
// loop.
// RUN: %check-lifted %s -fcoll-require-lift

#include "Inputs/containers.hpp"

#define TWICE(step) step step

int main() {
  Map<long, long> squares;
  Vec<Vec<long>> rows(2);
  long key = unknown(0);
  TWICE(TWICE(TWICE(TWICE(TWICE({
    key += 1000003;
    squares[key] = key * key;
    rows[key % 2].push_back(squares[key] + squares.count(key - 1000003));
  })))))
  SHOW(squares.size() + squares.count(1));
  SHOW(digest(rows[0]));
  SHOW(digest(rows[1]));
}
