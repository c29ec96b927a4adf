// Solves three problems by memoized recursion: hailstone lengths, ways to pay
// an amount, and a game on a row of coins.
#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <random>
#include <stdexcept>
#include <unordered_map>
#include <vector>

static std::vector<short> smallMemo;
static boost::unordered_flat_map<uint64_t, int> largeMemo;
static size_t hailstoneStates = 0;

static int hailstoneLength(uint64_t n) {
  if (n == 1)
    return 1;
  bool small = n < smallMemo.size();
  if (small) {
    if (smallMemo[n])
      return smallMemo[n];
  } else if (auto found = largeMemo.find(n); found != largeMemo.end()) {
    return found->second;
  }
  if (n > UINT64_MAX / 4)
    throw std::overflow_error("the sequence leaves 64 bits");
  int length = 1 + hailstoneLength(n % 2 ? 3 * n + 1 : n / 2);
  ++hailstoneStates;
  if (small)
    smallMemo[n] = static_cast<short>(length);
  else
    largeMemo[n] = length;
  return length;
}

class ChangeCounter {
public:
  explicit ChangeCounter(std::vector<int> coins) : coins_(std::move(coins)) {}

  long ways(int amount) {
    memo_.resize(std::max(memo_.size(), (amount + 1) * coins_.size()), -1);
    return ways(amount, static_cast<int>(coins_.size()));
  }
  size_t states() const { return states_; }

private:
  long ways(int amount, int kinds) {
    if (amount == 0)
      return 1;
    if (amount < 0 || kinds == 0)
      return 0;
    int &known = memo_[amount * coins_.size() + kinds - 1];
    if (known >= 0)
      return known;
    long result =
        (ways(amount, kinds - 1) + ways(amount - coins_[kinds - 1], kinds)) %
        1000000007;
    known = static_cast<int>(result);
    ++states_;
    return result;
  }

  std::vector<int> coins_;
  std::vector<int> memo_;
  size_t states_ = 0;
};

// How much the first player wins by, when two take turns to take a coin from
// either end.
static int bestMargin(const std::vector<int> &row) {
  constexpr int kUnknown = 1 << 30;
  std::vector<int> memo(row.size() * row.size(), kUnknown);
  std::function<int(int, int)> margin = [&](int left, int right) {
    if (left > right)
      return 0;
    size_t key = left * row.size() + right;
    if (memo[key] != kUnknown)
      return memo[key];
    int takeLeft = row[left] - margin(left + 1, right);
    int takeRight = row[right] - margin(left, right - 1);
    return memo[key] = std::max(takeLeft, takeRight);
  };
  return margin(0, static_cast<int>(row.size()) - 1);
}

int main(int argc, char **argv) {
  int size = argc > 1 ? std::atoi(argv[1]) : 400;
  std::mt19937 rng(99);

  smallMemo.resize(size * 8000);
  int longest = 0, longestStart = 0;
  for (int start = 1; start <= size * 1000; ++start) {
    int length = hailstoneLength(start);
    if (length > longest) {
      longest = length;
      longestStart = start;
    }
  }
  std::printf("hailstone: %d steps from %d, %zu states\n", longest,
              longestStart, hailstoneStates);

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
