// Loops over containers, with every way to leave them.
// RUN: %check-lifted %s -fcoll-require-lift

#include "Inputs/containers.hpp"

struct Cell {
  int value, visits;
};

APART static int findSum(const Vec<Vec<int>> &rows, int wanted) {
  int sum = 0;
  for (const Vec<int> &row : rows) {
    for (int value : row) {
      if (value < 0)
        break;
      if (value % 5 == 0)
        continue;
      sum += value;
      if (sum > wanted)
        return -value;
    }
    sum += 100;
  }
  return sum;
}

static void leave() {
  Vec<Vec<int>> rows = {{1, 5, 2}, {}, {3, -1, 4}};
  SHOW(findSum(rows, 1000) + findSum(rows, 201) + findSum(rows, 0));
  Vec<int> values = {4, 8, 15, 16}, copy;
  int last = 0;
  for (int &value : values) {
    last = value * 2;
    copy.push_back(value++);
    if (last > unknown(20))
      break;
    value += 10;
  }
  SHOW(digest(values) + digest(copy) + last);
  for (int &value : values) {
    if (value == 19) {
      value = 0;
      break;
    }
  }
  std::size_t position = 0;
  while (position < values.size() && values[position])
    ++position;
  SHOW(digest(values) + position);
}

static void change() {
  Vec<Cell> cells(5);
  for (std::size_t i = 0; i < cells.size(); ++i)
    cells[i].value = i * i;
  for (Cell &cell : cells)
    cell.visits += cell.value + cells.back().visits + cells.front().visits++;
  for (std::size_t i = 0; i < cells.size(); ++i)
    if (cells[i].value % 2 && cells.size() < 9)
      cells.push_back({int(i), 0});
  SHOW(cells[4].visits + cells.size());

  Map<int, Vec<int>> lists;
  for (int i = 0; i < 40; ++i)
    lists[i % 6].push_back(i);
  Vec<Vec<int>> taken(6);
  for (auto &[key, list] : lists) {
    for (int &value : list)
      value += key;
    list.push_back(key);
    if (key % 2)
      taken[key].swap(list);
  }
  for (auto &[key, list] : lists)
    lists.at(key).push_back(list.size());
  SHOW(digest(lists) + digest(taken));

  Vec<int> a = {1, 2, 3}, b = a;
  for (int value : a) {
    b = a;
    b.push_back(value);
  }
  int x = 1, y = 2;
  for (int value : b) {
    int old = x;
    x = y + value;
    y = old;
  }
  SHOW(digest(b) + x * 10 + y);
}

static void guard() {
  Vec<long> values(3), old = values;
  long divisor = unknown(0);
  values[1] = 5;
  if (divisor)
    SHOW(old[7 % divisor]);
  SHOW(digest(values));

  Map<long, long> parents;
  for (long node = 1; node < 50; ++node)
    parents[node * 1000003] = node == 1 ? -1 : node / 2 * 1000003;
  long steps = 0;
  for (int round = 0; round < unknown(9); ++round)
    for (const auto &[node, parent] : parents)
      for (long each = parent; each != -1 && each != -2;
           each = parents.at(each))
        ++steps;
  SHOW(steps);
}

int main() {
  guard();
  leave();
  change();
}
