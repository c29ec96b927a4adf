// Looks the same rate up for each amount of a batch.
#include "../containers.hpp"

int main(int argc, char **argv) {
  u64 currencies = problemSize(argc, argv, 100000), sum = 0;
  Map<u64, u64> rates;
  Vec<u64> amounts;
  for (u64 i = 0; i < currencies; ++i)
    rates[sparseId(i)] = i % 97;
  for (u64 i = 0; i < 1000; ++i)
    amounts.push_back(sparseId(i) % 500);
  for (u64 i = 0; i < currencies; ++i) {
    u64 currency = sparseId(i);
    for (u64 amount : amounts)
      sum += amount ^ rates.at(currency);
  }
  printResult(sum);
}
