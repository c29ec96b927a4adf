// Adds a batch of entries in each round, and ages those that were there before.
#include "../containers.hpp"

int main(int argc, char **argv) {
  u64 rounds = problemSize(argc, argv, 15000), sum = 0;
  Random random;
  Vec<unsigned> ages;
  for (u64 round = 0; round < rounds; ++round) {
    u64 before = ages.size();
    for (u64 count = random.below(9); count > 0; --count)
      ages.push_back(0);
    for (u64 i = 0; i < before; ++i)
      ages[i] += 1;
  }
  for (unsigned age : ages)
    sum += age;
  printResult(sum);
}
