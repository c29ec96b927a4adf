// Keeps every score in a ranking of which only the top is ever shown.
#include "../containers.hpp"

int main(int argc, char **argv) {
  u64 players = problemSize(argc, argv, 60000), sum = 0;
  Random random;
  Vec<u64> ranking;
  for (u64 player = 0; player < players; ++player)
    ranking.insert(ranking.begin() + random.below(ranking.size() + 1), player);
  for (u64 place = 0; place < 100 && place < ranking.size(); ++place)
    sum = sum * 31 + ranking[place];
  printResult(sum + ranking.size());
}
