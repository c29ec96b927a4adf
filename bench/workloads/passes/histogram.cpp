// Counts numbers that turn out to be small, although no type or bound says so.
#include "../containers.hpp"

int main(int argc, char **argv) {
  u64 range = problemSize(argc, argv, 500000), sum = 0;
  Random random;
  Map<u64, u64> counts;
  for (u64 step = 0; step < range * 20; ++step)
    counts[random.below(range)] += 1;
  for (const auto &[number, count] : counts)
    sum += number * count;
  printResult(sum);
}
