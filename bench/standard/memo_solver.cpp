// Solves three problems by memoized recursion: hailstone lengths, ways to pay
// an amount, and a game on a row of coins.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <random>
#include <stdexcept>
#include <unordered_map>
#include <vector>

static std::unordered_map<uint64_t, int> hailstoneMemo;

static int hailstoneLength(uint64_t n) {
  if (n == 1)
    return 1;
  auto found = hailstoneMemo.find(n);
  if (found != hailstoneMemo.end())
    return found->second;
  if (n > UINT64_MAX / 4)
    throw std::overflow_error("the sequence leaves 64 bits");
  int length = 1 + hailstoneLength(n % 2 ? 3 * n + 1 : n / 2);
  hailstoneMemo[n] = length;
  return length;
}

class ChangeCounter {
public:
  explicit ChangeCounter(std::vector<int> coins) : coins_(std::move(coins)) {}

  long ways(int amount) {
    return ways(amount, static_cast<int>(coins_.size()));
  }
  size_t states() const { return memo_.size(); }

private:
  long ways(int amount, int kinds) {
    if (amount == 0)
      return 1;
    if (amount < 0 || kinds == 0)
      return 0;
    auto found = memo_.find({amount, kinds});
    if (found != memo_.end())
      return found->second;
    long result =
        (ways(amount, kinds - 1) + ways(amount - coins_[kinds - 1], kinds)) %
        1000000007;
    memo_[{amount, kinds}] = result;
    return result;
  }

  std::vector<int> coins_;
  std::map<std::pair<int, int>, long> memo_;
};

// How much the first player wins by, when two take turns to take a coin from
// either end.
static int bestMargin(const std::vector<int> &row) {
  std::unordered_map<long, int> memo;
  std::function<int(int, int)> margin = [&](int left, int right) {
    if (left > right)
      return 0;
    long key = static_cast<long>(left) << 32 | right;
    if (auto found = memo.find(key); found != memo.end())
      return found->second;
    int takeLeft = row[left] - margin(left + 1, right);
    int takeRight = row[right] - margin(left, right - 1);
    return memo[key] = std::max(takeLeft, takeRight);
  };
  return margin(0, static_cast<int>(row.size()) - 1);
}

int main(int argc, char **argv) {
  int size = argc > 1 ? std::atoi(argv[1]) : 400;
  std::mt19937 rng(99);

  int longest = 0, longestStart = 0;
  for (int start = 1; start <= size * 1000; ++start) {
    int length = hailstoneLength(start);
    if (length > longest) {
      longest = length;
      longestStart = start;
    }
  }
  std::printf("hailstone: %d steps from %d, %zu states\n", longest,
              longestStart, hailstoneMemo.size());

  ChangeCounter counter({1, 2, 5, 10, 20, 50, 100, 200, 500, 1000});
  long ways = 0;
  for (int amount = 1; amount <= size * 80;
       amount += 1 + static_cast<int>(rng() % 5))
    ways = (ways * 3 + counter.ways(amount)) % 1000000007;
  std::printf("change: digest %ld, %zu states\n", ways, counter.states());

  long margins = 0;
  for (int game = 0; game < size / 10; ++game) {
    std::vector<int> row(300);
    for (int &coin : row)
      coin = 1 + static_cast<int>(rng() % 100);
    margins += bestMargin(row);
  }
  std::printf("coin game: margins %ld\n", margins);
}
