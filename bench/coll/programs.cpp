//===- programs.cpp - The programs of examples/coll/, in C++ --------------===//
//
// Usage: programs NAME SIZE. Each prints the two numbers that its example does.
// With -DABSEIL it uses Abseil's containers, and otherwise Boost's.
//
//===----------------------------------------------------------------------===//

#include <absl/container/flat_hash_map.h>
#include <boost/container/flat_map.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <queue>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace {

using Word = uint64_t;
using Result = std::pair<Word, Word>;

#ifdef ABSEIL
template <typename Key, typename Value>
using Map = absl::flat_hash_map<Key, Value>;
template <typename Key, typename Value>
using SmallMap = Map<Key, Value>;
#else
template <typename Key, typename Value>
using Map = boost::unordered_flat_map<Key, Value>;
template <typename Key, typename Value>
using SmallMap = boost::container::flat_map<Key, Value>;
#endif

template <typename Item>
using Queue = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

Word random(Word seed, Word limit) {
  constexpr Word kFactor = 6364136223846793005;
  seed *= kFactor;
  return ((seed ^ seed >> 32) * kFactor >> 32) * limit >> 32;
}

std::string &spell(std::string &text, Word id) {
  Word start = id * 48, length = random(start, random(id, 16) + 1) + 3;
  for (Word i = 0; i < length; ++i)
    text.push_back(char('a' + random(start + i, 26)));
  return text;
}

std::string name(Word id) {
  std::string text;
  spell(text, id);
  return text;
}

Result wordCount(Word words) {
  std::string text;
  for (Word i = 0; i < words; ++i)
    spell(text, random(i + words, Word(1) << random(i, 19))).push_back(' ');
  Map<std::string_view, long> counts;
  for (size_t from = 0, to = 0; from < text.size(); from = to + 1) {
    to = text.find(' ', from);
    ++counts[std::string_view(text.data() + from, to - from)];
  }
  std::vector<std::pair<long, std::string_view>> ranking;
  ranking.reserve(counts.size());
  for (auto [word, count] : counts)
    ranking.emplace_back(count, word);
  std::ranges::sort(ranking, std::greater<>());
  Word sum = 0;
  for (auto [count, word] : ranking)
    sum = sum * 31 + word[0];
  return {ranking.size(), sum};
}

Result join(Word count) {
  Word customers = count / 10, sum = 0;
  Map<std::string, Word> discounts, totals;
  for (Word id = 0; id < customers; id += 2)
    discounts[name(id)] = random(id, 10);
  std::vector<std::pair<std::string, Word>> orders;
  orders.reserve(count);
  for (Word i = 0; i < count; ++i)
    orders.emplace_back(name(random(i, customers)), i % 100);
  for (const auto &[customer, amount] : orders) {
    auto found = discounts.find(customer);
    totals[customer] +=
        amount * (100 - (found == discounts.end() ? 0 : found->second));
  }
  for (const auto &[customer, amount] : orders)
    sum += totals.find(customer)->second ^ amount;
  return {totals.size(), sum};
}

Result dijkstra(Word nodes) {
  std::vector<std::vector<std::pair<int, int>>> graph(nodes);
  for (Word edges = nodes * 6, i = 0; i < edges; ++i)
    graph[i / 6].emplace_back(random(i, nodes), random(i + edges, 1000));
  std::vector<int> distances(nodes, INT_MAX);
  distances[0] = 0;
  Queue<std::pair<int, int>> queue;
  Result result;
  for (queue.emplace(0, 0); !queue.empty();) {
    auto [distance, node] = queue.top();
    queue.pop();
    if (distance != distances[node])
      continue;
    for (auto [target, length] : graph[node])
      if (distance + length < distances[target])
        queue.emplace(distances[target] = distance + length, target);
    ++result.first;
    result.second += distance;
  }
  return result;
}

Result topK(Word count) {
  std::vector<std::pair<long, long>> best;
  for (Word id = 0; id < count; ++id) {
    long score = long(random(id, 1'000'000'000));
    if (id > count / 100) {
      if (score <= best.front().first)
        continue;
      std::ranges::pop_heap(best, std::greater<>());
      best.pop_back();
    }
    best.emplace_back(score, id);
    std::ranges::push_heap(best, std::greater<>());
  }
  std::ranges::sort(best, std::greater<>());
  Word sum = 0;
  for (auto [score, id] : best)
    sum = sum * 31 + id;
  return {best.size(), sum};
}

struct Node {
  Word size() const {
    Word all = 1;
    for (const auto &[letter, child] : children)
      all += child->size();
    return all;
  }

  Word count = 0;
  SmallMap<char, std::unique_ptr<Node>> children;
};

Result trie(Word words) {
  Node root;
  std::string word;
  for (Word id = 0; id < words; ++id, word.clear()) {
    Node *node = &root;
    for (char letter : spell(word, id)) {
      ++node->count;
      std::unique_ptr<Node> &child = node->children[letter];
      if (!child)
        child = std::make_unique<Node>();
      node = child.get();
    }
    ++node->count;
  }
  Word sum = 0;
  for (Word id = 0; id < 4 * words; ++id, word.clear()) {
    const Node *node = &root;
    for (char letter : spell(word, id)) {
      auto found = node->children.find(letter);
      if (found == node->children.end())
        break;
      node = found->second.get();
    }
    sum += node->count;
  }
  return {root.size(), sum};
}

struct Json;
using Array = std::vector<Json>;
using Members = SmallMap<std::string, Json>;

/// A map cannot hold a type that is not complete yet.
struct Object {
  Object();
  Object(const Object &other);
  Object(Object &&) = default;
  Object &operator=(Object &&) = default;
  Object &operator=(const Object &other) { return *this = Object(other); }
  bool operator==(const Object &other) const;

  std::unique_ptr<Members> members;
};

struct Json {
  bool operator==(const Json &) const = default;

  std::variant<Word, std::string, Array, Object> value;
};

Object::Object() : members(std::make_unique<Members>()) {}
Object::Object(const Object &other)
    : members(std::make_unique<Members>(*other.members)) {}
bool Object::operator==(const Object &other) const {
  return *members == *other.members;
}

Json build(Word seed, Word levels) {
  if (!levels)
    return seed % 2 ? Json{name(seed)} : Json{seed};
  Word first = seed * 8, end = first + random(seed, 8) + 1;
  if (levels % 2) {
    Object object;
    for (Word each = first; each < end; ++each)
      object.members->insert_or_assign(name(random(each, 40)),
                                       build(each, levels - 1));
    return {std::move(object)};
  }
  Array array;
  for (Word each = first; each < end; ++each)
    array.push_back(build(each, levels - 1));
  return {std::move(array)};
}

Word weigh(const Json &json) {
  Word sum = 0;
  if (const auto *number = std::get_if<Word>(&json.value))
    sum = *number;
  else if (const auto *text = std::get_if<std::string>(&json.value))
    sum = text->size();
  else if (const auto *array = std::get_if<Array>(&json.value))
    for (const Json &item : *array)
      sum += weigh(item);
  else
    for (const auto &[key, member] : *std::get<Object>(json.value).members)
      sum += key.size() + weigh(member);
  return sum;
}

Result json(Word documents) {
  Result result;
  Json before;
  for (Word seed = 0; seed < documents; ++seed) {
    const Json document = build(seed, 5);
    result.second += weigh(document);
    Json copy = document;
    result.first += (copy == before) + (copy == document);
    before = std::move(copy);
  }
  return result;
}

} // namespace

int main(int, char **argv) {
  const std::pair<std::string_view, Result (*)(Word)> programs[] = {
      {"word-count", wordCount}, {"join", join}, {"dijkstra", dijkstra},
      {"top-k", topK},           {"trie", trie}, {"json", json}};
  for (auto [title, run] : programs)
    if (title == argv[1]) {
      Result result = run(strtoull(argv[2], nullptr, 10));
      printf("%ld %ld\n", result.first, result.second);
    }
}
