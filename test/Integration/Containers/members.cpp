// Every member, lifted, does what the standard container's does.
// RUN: %check-lifted %s -fcoll-require-lift

#include "Inputs/containers.hpp"

#include <utility>

static void makeVectors() {
  Vec<int> none, zeros(unknown(3)), sevens(4, 7), listed = {1, 2, 3};
  Vec<int> ranged(listed.rbegin(), listed.rend()), copy = listed;
  Vec<int> moved = std::move(sevens);
  copy[0] = 9;
  SHOW(none.empty() + digest(zeros) + digest(moved));
  SHOW(digest(listed) + digest(ranged) * 3 + digest(copy) * 5);
  none = copy;
  const Vec<int> &same = none;
  none = same;
  copy = {4, 5};
  zeros = std::move(ranged);
  listed.swap(copy);
  std::swap(listed, zeros);
  SHOW(digest(none) + digest(copy) * 3 + digest(zeros) * 5 +
       digest(listed) * 7);
  SHOW((none == copy) + 2 * (none != listed) + 4 * (copy < none));
}

static void changeVectors() {
  Vec<long> v;
  v.reserve(unknown(5));
  for (int i = 0; i < 20; ++i)
    v.push_back(i * i);
  v.push_back(v[3]);
  v.emplace_back(8) += 1;
  v.front() = v.back() + v.at(2);
  v.pop_back();
  SHOW(*v.insert(v.begin() + 2, v[10]));
  v.insert(v.end(), {5, 6});
  v.insert(v.begin(), 3, v[4]);
  SHOW(*v.erase(v.begin() + unknown(1)));
  SHOW(v.erase(v.begin() + 4, v.end() - 9) - v.begin());
  SHOW(digest(v));
  Vec<long> other = {100, 200};
  v.insert(v.begin() + 1, other.begin(), other.end());
  v.resize(unknown(20));
  v.resize(23, v[1]);
  SHOW(digest(v));
  v.resize(5);
  SHOW(digest(v));
  v.assign(3, v[1]);
  SHOW(digest(v));
  v.clear();
  SHOW(v.size());

  Vec<bool> flags(10);
  flags[unknown(3)] = true;
  SHOW(flags[3] + flags[4]);
}

static void useMaps() {
  Map<int, long> m = {{1, 10}, {2, 20}};
  m[3] = 30;
  m[4] += 2;
  SHOW(m.insert({1, 11}).second + 2 * m.insert({5, 50}).second);
  SHOW(m.emplace(6, 60).first->second + m.try_emplace(6, 61).first->second);
  SHOW(m.insert_or_assign(6, 62).second + m.at(6));
  SHOW(m.contains(2) + 2 * m.count(9) + 4 * (m.find(9) == m.end()));
  if (auto found = m.find(2); found != m.end())
    found->second += found->first;
  SHOW(m.erase(3) + 2 * m.erase(3));
  m.erase(m.find(4));
  m.reserve(500);
  for (int i = -300; i < 300; ++i)
    m[i * 1000] = !m.empty();
  for (auto each = m.begin(); each != m.end();)
    each = each->first % 3000 ? std::next(each) : m.erase(each);
  for (auto &[key, value] : m)
    value += key;
  Map<int, long> copy = m, other;
  copy[1] = 0;
  other.swap(copy);
  SHOW(digest(m) + 3 * digest(other) + copy.empty() + 2 * (m == other));
  long sum = 0;
  for (auto [key, value] : other)
    sum += ++value + key;
  m.clear();
  SHOW(sum + m.size() + (m.begin() == m.end()));
}

static void useSets() {
  Set<unsigned char> s = {1, 2, 3};
  SHOW(s.insert(3).second + 2 * s.insert(4).second + *s.emplace(200).first);
  SHOW(s.erase(1) + 2 * s.contains(1) + 4 * s.count(2));
  Vec<unsigned char> more = {9, 9, 8};
  s.insert(more.begin(), more.end());
  Set<unsigned char> copy(s.begin(), s.end());
  SHOW(digest(s) + (copy == s));
  while (!s.empty())
    s.erase(s.begin());
  SHOW(s.size() + copy.size());
}

static void nest() {
  Vec<Vec<int>> grid(3, Vec<int>(4, 1));
  grid[1][2] = 5;
  grid.push_back(grid[1]);
  grid.emplace_back().push_back(3);
  grid[0] = grid[unknown(1)];
  grid[0][0] = 8;
  grid[2].swap(grid[unknown(4)]);
  grid[3].swap(grid[unknown(3)]);
  Vec<int> row = std::move(grid[1]);
  grid[1].clear();
  grid.insert(grid.begin(), row);
  grid.erase(grid.begin() + 3);
  Vec<Vec<int>> copy = grid;
  copy[0][0] = -1;
  copy.resize(8);
  SHOW(digest(grid) + 3 * digest(copy));

  Map<int, Map<int, Set<int>>> deep;
  for (int i = 0; i < 200; ++i)
    deep[i % 7][i % 5].insert(i % 11);
  deep[1].erase(1);
  deep.at(2).at(2).erase(2);
  auto again = deep;
  again[3].clear();
  again.try_emplace(9, deep[4]);
  SHOW(digest(deep) + 3 * digest(again));

  Map<int, Set<int>> listed = {{1, {2, 3}}, {4, {}}};
  SHOW(digest(listed));

  Vec<Map<int, Vec<int>>> mixed(2);
  mixed[1][4].push_back(2);
  mixed[0].emplace(5, row);
  SHOW(digest(mixed[0]) + digest(mixed[1]));
}

int main() {
  makeVectors();
  changeVectors();
  useMaps();
  useSets();
  nest();
}
