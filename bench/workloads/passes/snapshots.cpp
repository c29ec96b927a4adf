// Fills a new map with the keys of another, and keeps it.
#include "../containers.hpp"

int main(int argc, char **argv) {
  u64 count = problemSize(argc, argv, 100000), sum = 0;
  Map<u64, u64> current;
  for (u64 i = 0; i < count; ++i)
    current[sparseId(i)] = i;
  for (u64 round = 0; round < 100; ++round) {
    Map<u64, u64> next;
    for (const auto &[key, value] : current)
      next[key] = value + (key >> round % 64);
    current.swap(next);
    sum += current.at(sparseId(round % count));
  }
  printResult(sum);
}
