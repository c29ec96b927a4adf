// Matches generated limit orders and cancellations by price and time on the
// books of several symbols.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

struct Order {
  uint64_t id;
  int account;
  int price;
  int quantity;
  bool buys;
};

static std::unordered_map<int, long> positions;
static long tradeCount = 0, turnover = 0;

static void settle(const Order &taker, const Order &maker, int quantity) {
  long bought = taker.buys ? quantity : -quantity;
  positions[taker.account] += bought;
  positions[maker.account] -= bought;
  turnover += static_cast<long>(quantity) * maker.price;
  ++tradeCount;
}

class Book {
public:
  void submit(Order order) {
    if (order.quantity <= 0)
      throw std::invalid_argument("the quantity must be positive");
    if (order.buys)
      match(order, asks_);
    else
      match(order, bids_);
    if (order.quantity == 0)
      return;
    (order.buys ? bids_[order.price] : asks_[order.price]).push_back(order);
    resting_[order.id] = {order.price, order.buys};
  }

  bool cancel(uint64_t id) {
    auto found = resting_.find(id);
    if (found == resting_.end())
      return false;
    if (found->second.buys)
      remove(bids_, found->second.price, id);
    else
      remove(asks_, found->second.price, id);
    resting_.erase(found);
    return true;
  }

  void print(const std::string &symbol) const {
    std::printf("%s: %zu resting on %zu+%zu levels, bid %d, ask %d\n",
                symbol.c_str(), resting_.size(), bids_.size(), asks_.size(),
                bids_.empty() ? 0 : bids_.begin()->first,
                asks_.empty() ? 0 : asks_.begin()->first);
  }

private:
  struct Place {
    int price;
    bool buys;
  };

  template <typename Side>
  void match(Order &taker, Side &side) {
    while (taker.quantity > 0 && !side.empty()) {
      auto best = side.begin();
      if (taker.buys ? best->first > taker.price : best->first < taker.price)
        break;
      Order &maker = best->second.front();
      int quantity = std::min(taker.quantity, maker.quantity);
      settle(taker, maker, quantity);
      taker.quantity -= quantity;
      maker.quantity -= quantity;
      if (maker.quantity == 0) {
        resting_.erase(maker.id);
        best->second.pop_front();
        if (best->second.empty())
          side.erase(best);
      }
    }
  }

  template <typename Side>
  static void remove(Side &side, int price, uint64_t id) {
    auto level = side.find(price);
    auto &queue = level->second;
    queue.erase(
        std::find_if(queue.begin(), queue.end(),
                     [id](const Order &order) { return order.id == id; }));
    if (queue.empty())
      side.erase(level);
  }

  std::map<int, std::deque<Order>, std::greater<int>> bids_;
  std::map<int, std::deque<Order>> asks_;
  std::unordered_map<uint64_t, Place> resting_;
};

int main(int argc, char **argv) {
  long events = argc > 1 ? std::atol(argv[1]) : 1200000;
  const std::vector<std::string> symbols = {"ALFA", "BRVO", "CHRL",
                                            "DLTA", "ECHO", "FXTR"};
  std::map<std::string, std::unique_ptr<Book>> books;
  for (const std::string &symbol : symbols)
    books[symbol] = std::make_unique<Book>();

  std::mt19937 rng(55);
  long cancelled = 0, refused = 0;
  for (long i = 0; i < events; ++i) {
    if (rng() % 5 < 2) {
      uint64_t id = i - rng() % std::min(i + 1, 20000L);
      cancelled += books.at(symbols[id % symbols.size()])->cancel(id);
      continue;
    }
    bool buys = rng() % 2;
    int middle = 10000 + static_cast<int>(std::labs(i / 500 % 1200 - 600));
    int away = static_cast<int>(rng() % 300) - 40;
    int account = static_cast<int>(rng() % 5000);
    int quantity = static_cast<int>(rng() % 2000);
    try {
      books.at(symbols[i % symbols.size()])
          ->submit({static_cast<uint64_t>(i), account,
                    buys ? middle - away : middle + away, quantity, buys});
    } catch (const std::invalid_argument &) {
      ++refused;
    }
  }
  for (const auto &[symbol, book] : books)
    book->print(symbol);
  long exposure = 0;
  for (const auto &[account, position] : positions)
    exposure += std::labs(position);
  std::printf(
      "%ld trades, turnover %ld, exposure %ld, %ld cancelled, %ld refused\n",
      tradeCount, turnover, exposure, cancelled, refused);
}
