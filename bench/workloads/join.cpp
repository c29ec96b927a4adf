// Joins orders to customers and products by sparse ids, once for each month.
#include "containers.hpp"

struct Customer {
  u64 region, discount, joinedAt, phone;
};

struct Order {
  u64 customer, product, quantity, month, note;
};

static u64 bestRegion(const Vec<Order> &orders, u64 month,
                      const Map<u64, Customer> &customers,
                      const Map<u64, u64> &prices) {
  Map<u64, u64> revenue;
  for (const Order &order : orders) {
    if (order.month > month)
      continue;
    auto customer = customers.find(order.customer);
    if (customer == customers.end())
      continue;
    revenue[customer->second.region] +=
        prices.at(order.product) * order.quantity - customer->second.discount;
  }
  u64 best = 0;
  for (const auto &[region, total] : revenue)
    best = total + region > best ? total + region : best;
  return best;
}

int main(int argc, char **argv) {
  u64 people = problemSize(argc, argv, 200000), products = people / 4 + 1;
  Random random;
  Map<u64, Customer> customers;
  Map<u64, u64> prices;
  Vec<Order> orders;
  for (u64 i = 0; i < people; ++i)
    if (i % 10 != 0)
      customers.emplace(sparseId(i), Customer{random.below(50), i % 5, i, ~i});
  for (u64 i = 0; i < products; ++i)
    prices[sparseId(~i)] = 10 + random.below(990);
  for (u64 i = 0; i < people * 6; ++i)
    orders.push_back({sparseId(random.below(people)),
                      sparseId(~random.below(products)), 1 + random.below(9),
                      random.below(24), i});
  u64 sum = 0;
  for (u64 month = 0; month < 24; ++month)
    sum += bestRegion(orders, month, customers, prices);
  printResult(sum);
}
