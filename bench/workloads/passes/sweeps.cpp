// Goes over one large table three times in each round.
#include "../containers.hpp"

int main(int argc, char **argv) {
  u64 count = problemSize(argc, argv, 1000000), sum = 0, mask = 0;
  Map<u64, u64> weights;
  for (u64 i = 0; i < count; ++i)
    weights[sparseId(i)] = i;
  for (u64 round = 0; round < 40; ++round) {
    for (auto &[key, weight] : weights)
      weight += key >> round;
    for (const auto &[key, weight] : weights)
      sum += weight;
    for (const auto &[key, weight] : weights)
      mask ^= weight;
  }
  printResult(sum + mask);
}
