// Books generated sales, transfers and deliveries in a stock ledger.
// SMALL: 10
#include "inventory_ledger.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>

constexpr int kWarehouses = 6, kArticles = 900, kOrdersPerDay = 400;
static std::mt19937 rng(102);

struct Delivery {
  Ledger::Position position;
  Lot lot;
};

static Lot purchase() {
  int quantity = 40 + rng() % 60;
  return {quantity, static_cast<long>(200 + rng() % 900)};
}

static std::map<std::string, int>
makeBasket(const std::vector<std::string> &articles) {
  std::map<std::string, int> basket;
  for (int lines = 1 + rng() % 4; lines > 0; --lines) {
    const std::string &article = articles[rng() % articles.size()];
    basket[article] += 1 + rng() % 14;
  }
  return basket;
}

int main(int argc, char **argv) {
  int days = argc > 1 ? std::atoi(argv[1]) : 800;
  Ledger ledger;
  std::vector<std::string> articles;
  for (int i = 0; i < kArticles; ++i) {
    articles.push_back("SKU-" + std::to_string(10000 + i * 37));
    for (int warehouse = 0; warehouse < kWarehouses; ++warehouse)
      ledger.receive({warehouse, articles.back()}, purchase());
  }
  std::multimap<int, Delivery> inbound;
  long transfers = 0, lost = 0, peakValue = 0;
  for (int day = 0; day < days; ++day) {
    auto [first, last] = inbound.equal_range(day);
    for (auto it = first; it != last; ++it)
      ledger.receive(it->second.position, it->second.lot);
    inbound.erase(first, last);
    for (int order = 0; order < kOrdersPerDay; ++order) {
      int home = rng() % kWarehouses;
      for (const auto &[article, quantity] : makeBasket(articles)) {
        try {
          if (ledger.onHand({home, article}) < quantity) {
            ledger.transfer({(home + 1) % kWarehouses, article}, home,
                            quantity);
            ++transfers;
          }
          ledger.sell({home, article}, quantity);
        } catch (const OutOfStock &) {
          ++lost;
        }
      }
    }
    for (const Ledger::Position &position : ledger.takeReorders()) {
      int arrival = day + 2 + rng() % 12;
      inbound.emplace(arrival, Delivery{position, purchase()});
    }
    peakValue = std::max(peakValue, ledger.valueOf(day % kWarehouses));
  }
  std::printf("%ld transfers, %ld lost sales, peak value %ld\n", transfers,
              lost, peakValue);
  int shown = 0;
  for (const auto &[article, cost] : ledger.costOfSales()) {
    if (++shown > 3)
      break;
    std::printf("%s cost %ld\n", article.c_str(), cost);
  }
}
