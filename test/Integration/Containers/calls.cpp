// Containers and their elements pass through functions, and may be one.
// RUN: %check-lifted %s -fcoll-require-lift

#include "Inputs/containers.hpp"

#include <algorithm>
#include <numeric>

APART void appendTwice(Vec<int> &to, const Vec<int> &from) {
  for (int round = 0; round < 2; ++round)
    for (std::size_t i = 0, count = from.size(); i < count; ++i)
      to.push_back(from[i] + 1);
}
APART static bool areOne(const Vec<int> &a, const Vec<int> &b) {
  return &a == &b;
}
APART static void addTo(int &a, int &b) {
  a += b;
  b += a;
}
APART static int growAndRead(Vec<Vec<int>> &rows, Vec<int> &row) {
  rows[0].push_back(1);
  return row.size();
}

static void alias() {
  Vec<int> a = {1, 2}, b = {3};
  appendTwice(a, b);
  appendTwice(a, a);
  appendTwice(unknown(0) ? a : b, unknown(1) ? b : a);
  SHOW(digest(a) + digest(b) + areOne(a, a) + 2 * areOne(a, b));

  int plain = 5;
  addTo(a[0], a[unknown(0)]);
  addTo(a[1], plain);
  addTo(plain, plain);
  SHOW(digest(a) + plain);

  Vec<Vec<int>> rows(2, a);
  appendTwice(rows[0], rows[unknown(0)]);
  appendTwice(rows[1], b);
  SHOW(growAndRead(rows, rows[unknown(0)]) + digest(rows));
  SHOW(areOne(rows[0], rows[unknown(0)]) + 2 * areOne(rows[0], rows[1]) +
       4 * areOne(a, rows[0]));
}

APART Vec<int> mergeSort(Vec<int> values) {
  if (values.size() < 2)
    return values;
  auto middle = values.begin() + values.size() / 2;
  Vec<int> left = mergeSort(Vec<int>(values.begin(), middle));
  Vec<int> right = mergeSort(Vec<int>(middle, values.end())), merged;
  std::merge(left.begin(), left.end(), right.begin(), right.end(),
             std::back_inserter(merged));
  return merged;
}

static long fibonacci(int n, Map<int, long> &known) {
  if (auto found = known.find(n); found != known.end())
    return found->second;
  long value = n < 2 ? n : fibonacci(n - 1, known) + fibonacci(n - 2, known);
  return known[n] = value;
}

static int &smallest(Vec<int> &values) {
  int *best = nullptr;
  for (int &value : values)
    if (!best || value < *best)
      best = &value;
  return *best;
}

struct Wide {
  long parts[5];
};
APART static long consume(Vec<int> &values, Wide wide) {
  wide.parts[unknown(1)] += values.size();
  return wide.parts[1];
}

static void functions() {
  Vec<int> values;
  for (int i = 0; i < 60; ++i)
    values.push_back(i * 37 % 101);
  smallest(values) = 50;
  SHOW(digest(mergeSort(values)) + digest(values));
  Map<int, long> known;
  SHOW(fibonacci(70, known));
  Wide wide = {{1, 2, 3, 4, 5}};
  SHOW(consume(values, wide) + wide.parts[1]);
}

class Graph {
public:
  APART explicit Graph(int count) : count(count), seen(count) {}
  APART void link(int from, int to) { edges[from].push_back(to); }
  APART int visit(int node) {
    if (seen[node])
      return 0;
    seen[node] = true;
    int size = 1;
    if (edges.contains(node))
      for (int next : edges.at(node))
        size += visit(next);
    ++calls[node & 1];
    return size;
  }

  int count;
  Map<int, Vec<int>> edges;
  int calls[2] = {};
  Vec<char> seen;
};

static void objects() {
  Graph graph(30);
  for (int i = 0; i < graph.count; ++i)
    graph.link(i, i * 7 % 30);
  Graph copy = graph;
  copy.link(1, 2);
  SHOW(graph.visit(1) * 100 + copy.visit(1) + copy.calls[0]);
}

static void algorithms() {
  Vec<int> values(100), order(100);
  std::iota(order.begin(), order.end(), 0);
  int seed = 1;
  auto next = [&] { return seed = seed * 75 % 65537; };
  std::generate(values.begin(), values.end(), next);
  std::sort(order.begin(), order.end(),
            [&](int a, int b) { return values[a] < values[b]; });
  std::sort(values.rbegin(), values.rend());
  std::reverse(values.begin(), values.begin() + 50);
  values.erase(std::remove_if(values.begin(), values.end(),
                              [](int value) { return value % 3 == 0; }),
               values.end());
  SHOW(digest(order) + digest(values));
  SHOW(*std::max_element(values.begin(), values.end()) +
       std::accumulate(values.begin(), values.end(), 0L));

  Vec<int> heap;
  auto push = [&](int value) {
    heap.push_back(value);
    std::push_heap(heap.begin(), heap.end());
  };
  for (int i = 0; i < 10; ++i)
    push(std::max(order[i], std::min(values[i] % 100, 40)));
  std::pop_heap(heap.begin(), heap.end());
  SHOW(heap.back());
}

static void closures() {
  Vec<Vec<int>> children = {{1, 2}, {3}, {}, {}};
  Vec<int> depths(4), order(40), ties(40);
  int visits = 0;
  auto visit = [&](auto &self, int node, int depth) -> void {
    depths[node] = depth + visits++;
    for (int child : children[node])
      self(self, child, depth + 1);
  };
  visit(visit, 0, 0);
  std::iota(order.begin(), order.end(), 0);
  std::iota(ties.rbegin(), ties.rend(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) {
    return depths[a % 4] != depths[b % 4] ? depths[a % 4] < depths[b % 4]
                                          : ties[a] < ties[b];
  });
  SHOW(digest(depths) + digest(order) + visits);
}

static void pointers() {
  Vec<long> a(8, 1), b(8);
  Vec<long> *current = &a, *next = &b;
  for (int round = 0; round < unknown(5); ++round) {
    for (int i = 1; i < 8; ++i)
      (*next)[i] = (*current)[i - 1] + (*current)[i];
    std::swap(current, next);
  }
  long sum = 0, *start = a.data();
  for (long *each = start + 1; each != start + 8; ++each)
    sum += each[-1] * *each;
  SHOW(digest(*current) + sum + start[unknown(3)] + (&a.back() - start));
}

int main() {
  alias();
  functions();
  objects();
  algorithms();
  closures();
  pointers();
}
