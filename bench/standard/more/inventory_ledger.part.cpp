// Implements the movements and the valuation of the stock ledger.
#include "inventory_ledger.hpp"

#include <algorithm>

constexpr int kReorderLevel = 25;

void Ledger::receive(const Position &position, Lot lot) {
  Stock &stock = stocks_[position];
  stock.lots.push_back(lot);
  stock.total += lot.quantity;
  if (stock.total >= kReorderLevel)
    low_.erase(position);
}

std::vector<Lot> Ledger::withdraw(const Position &position, int quantity) {
  auto found = stocks_.find(position);
  if (found == stocks_.end() || found->second.total < quantity)
    throw OutOfStock("too little of " + position.second);
  Stock &stock = found->second;
  stock.total -= quantity;
  std::vector<Lot> taken;
  while (quantity > 0) {
    Lot &oldest = stock.lots.front();
    int part = std::min(quantity, oldest.quantity);
    taken.push_back({part, oldest.unitCost});
    quantity -= part;
    oldest.quantity -= part;
    if (oldest.quantity == 0)
      stock.lots.pop_front();
  }
  if (stock.total < kReorderLevel)
    low_.insert(position);
  return taken;
}

void Ledger::sell(const Position &position, int quantity) {
  for (const Lot &lot : withdraw(position, quantity))
    costOfSales_[position.second] += lot.quantity * lot.unitCost;
}

void Ledger::transfer(const Position &from, int warehouse, int quantity) {
  for (const Lot &lot : withdraw(from, quantity))
    receive({warehouse, from.second}, lot);
}

int Ledger::onHand(const Position &position) const {
  auto found = stocks_.find(position);
  return found == stocks_.end() ? 0 : found->second.total;
}

long Ledger::valueOf(int warehouse) const {
  long value = 0;
  auto end = stocks_.lower_bound({warehouse + 1, ""});
  for (auto it = stocks_.lower_bound({warehouse, ""}); it != end; ++it)
    for (const Lot &lot : it->second.lots)
      value += lot.quantity * lot.unitCost;
  return value;
}

std::vector<Ledger::Position> Ledger::takeReorders() {
  std::vector<Position> result(low_.begin(), low_.end());
  low_.clear();
  return result;
}
