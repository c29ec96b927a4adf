// The shortcuts for sorting, searching, lists and trees leave each element
// where the library does.
// RUN: %compare
// RUN: %compare -std=c++17 -fsanitize=address -fplugin-arg-memopt-force

#include "Inputs/show.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <random>

struct Ticket {
  int rank, number;
};
struct Named {
  std::string name;
  int number;
};

// NOLINTNEXTLINE(bugprone-random-generator-seed): both builds must agree.
static std::mt19937 generator(1);

/// Runs `test` on random, sorted, reversed and tent-shaped ranks with ties.
template <class Test>
static void forAllRanks(const char *name, Test test) {
  unsigned long sum = 0;
  for (int size = 0; size < 3000; size += 1 + size / 8) {
    for (int range : {1, 2, 10, 100000}) {
      std::vector<int> ranks(size);
      for (int &rank : ranks)
        rank = int(generator() % range);
      sum = sum * 31 + test(ranks);
      std::sort(ranks.begin(), ranks.end());
      sum = sum * 31 + test(ranks);
      std::reverse(ranks.begin() + size / 2, ranks.end());
      sum = sum * 31 + test(ranks);
      std::sort(ranks.data(), ranks.data() + size, std::greater<int>());
      sum = sum * 31 + test(ranks);
    }
  }
  std::printf("%s: %lu\n", name, sum);
}

template <class Element>
static unsigned long digestNumbers(const std::vector<Element> &elements) {
  unsigned long sum = 0;
  for (const Element &element : elements)
    sum = sum * 31 + element.number;
  return sum;
}

static void sorts() {
  forAllRanks("ties", [](const std::vector<int> &ranks) {
    std::vector<Ticket> tickets;
    tickets.reserve(ranks.size());
    for (int rank : ranks)
      tickets.push_back({rank, int(tickets.size())});
    std::vector<Ticket> some = tickets;
    auto byRank = [&](Ticket a, Ticket b) {
      return ranks[a.number] < ranks[b.number];
    };
    std::sort(tickets.begin(), tickets.end(), byRank);
    std::nth_element(some.begin(), some.begin() + long(some.size() / 3),
                     some.end(), byRank);
    return digestNumbers(tickets) + digestNumbers(some);
  });
  forAllRanks("strings", [](const std::vector<int> &ranks) {
    std::vector<Named> all;
    all.reserve(ranks.size());
    for (int rank : ranks)
      all.push_back(
          {std::string(rank % 24, char('a' + rank % 7)), int(all.size())});
    std::sort(all.begin(), all.end(),
              [](const Named &a, const Named &b) { return a.name < b.name; });
    return digestNumbers(all);
  });
  forAllRanks("counted", [](std::vector<int> ranks) {
    unsigned long calls = 0;
    std::sort(ranks.begin(), ranks.end(), [&](int a, int b) {
      calls = calls * 3 + a;
      return a < b;
    });
    return calls;
  });
}

static void searches() {
  forAllRanks("find", [](const std::vector<int> &ranks) {
    std::string text(ranks.begin(), ranks.end());
    unsigned long sum = 0;
    for (int wanted : {0, 1, 9, 200, ranks.empty() ? 0 : ranks.back()})
      sum = sum * 31 +
            (std::find(ranks.begin(), ranks.end(), wanted) - ranks.begin()) +
            (std::find(text.begin(), text.end(), wanted) - text.begin());
    return sum;
  });
}

static void links() {
  forAllRanks("links", [](const std::vector<int> &ranks) {
    std::list<int> list(ranks.begin(), ranks.end()), other = {1, 2, 3};
    list.remove(1);
    list.splice(list.begin(), other, std::next(other.begin()), other.end());
    list.splice(list.begin(), list, std::prev(list.end()));
    list.splice(list.end(), list, list.begin(), std::next(list.begin(), 2));
    list.sort();
    unsigned long sum = other.size();
    for (auto at = list.rbegin(); at != list.rend(); ++at)
      sum = sum * 31 + *at;
    for (int rank : std::multiset<int>(ranks.begin(), ranks.end()))
      sum = sum * 31 + rank;
    return sum;
  });
}

int main() {
  sorts();
  searches();
  links();
}
