// A ledger of stock in several warehouses, valued first in, first out.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

struct Lot {
  int quantity;
  long unitCost;
};

struct OutOfStock : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Ledger {
public:
  // A position is a warehouse and an article.
  using Position = std::pair<int, std::string>;

  void receive(const Position &position, Lot lot);
  // These two throw, and change nothing, if the stock is too small.
  void sell(const Position &position, int quantity);
  void transfer(const Position &from, int warehouse, int quantity);
  int onHand(const Position &position) const;
  long valueOf(int warehouse) const;
  // Returns the positions that have run low since the last call.
  std::vector<Position> takeReorders();
  const std::unordered_map<std::string, long> &costOfSales() const {
    return costOfSales_;
  }

private:
  struct Stock {
    std::deque<Lot> lots;
    int total = 0;
  };

  std::vector<Lot> withdraw(const Position &position, int quantity);

  std::map<Position, Stock> stocks_;
  std::set<Position> low_;
  std::unordered_map<std::string, long> costOfSales_;
};
