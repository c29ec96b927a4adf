// Makes a small set and a list anew for each basket.
#include "../containers.hpp"

int main(int argc, char **argv) {
  u64 baskets = problemSize(argc, argv, 500000), sum = 0;
  for (u64 basket = 0; basket < baskets; ++basket) {
    Set<u64> seen;
    Vec<u64> firsts;
    for (u64 item = 0; item < 40; ++item)
      if (u64 id = sparseId(basket + item * item % 61); seen.insert(id).second)
        firsts.push_back(id);
    sum += firsts.back() + seen.size();
  }
  printResult(sum);
}
