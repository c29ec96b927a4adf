// Keeps a running total for the items of a sequence, in a map by position.
#include "../containers.hpp"

int main(int argc, char **argv) {
  u64 count = problemSize(argc, argv, 500000), sum = 0;
  Random random;
  Vec<u64> weights;
  for (u64 i = 0; i < count; ++i)
    weights.push_back(random.below(100));
  Map<u64, u64> tallies;
  for (u64 step = 0; step < count * 20; ++step) {
    u64 item = random.below(count), weight = weights[item];
    sum += tallies[item] += weight;
  }
  printResult(sum);
}
