// Diffs the revisions of a generated file and tracks who wrote each line.
// SMALL: 15
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <map>
#include <random>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

using Lines = std::vector<std::string>;
using Match = std::pair<int, int>;

static std::mt19937 rng(110);

// Finds the longest sequence of lines that are unique in both revisions and
// appear in the same order in both.
static std::deque<Match> findAnchors(const Lines &before, const Lines &after) {
  std::unordered_map<std::string, std::vector<int>> oldPlaces;
  std::unordered_map<std::string, int> newCounts;
  for (size_t i = 0; i < before.size(); ++i)
    oldPlaces[before[i]].push_back(i);
  for (const std::string &line : after)
    ++newCounts[line];
  std::vector<Match> unique;
  for (size_t i = 0; i < after.size(); ++i) {
    auto found = oldPlaces.find(after[i]);
    if (found != oldPlaces.end() && found->second.size() == 1 &&
        newCounts[after[i]] == 1)
      unique.emplace_back(found->second.front(), i);
  }
  std::vector<int> piles, previous;
  for (size_t i = 0; i < unique.size(); ++i) {
    auto pile = std::lower_bound(
        piles.begin(), piles.end(), unique[i],
        [&](int top, const Match &match) { return unique[top] < match; });
    previous.push_back(pile == piles.begin() ? -1 : *(pile - 1));
    if (pile == piles.end())
      piles.push_back(i);
    else
      *pile = i;
  }
  std::deque<Match> anchors;
  for (int i = piles.empty() ? -1 : piles.back(); i >= 0; i = previous[i])
    anchors.push_front(unique[i]);
  return anchors;
}

class History {
public:
  void commit(const std::string &author, const Lines &text) {
    // Each anchor is extended over the equal lines that follow it.
    std::map<int, int> origins;
    int oldSize = head_.size(), newSize = text.size();
    for (auto [from, to] : findAnchors(head_, text))
      while (from < oldSize && to < newSize && head_[from] == text[to] &&
             origins.emplace(to, from).second) {
        ++from;
        ++to;
      }
    Lines blame(text.size(), author);
    for (const auto &[to, from] : origins)
      blame[to] = blame_[from];
    written_[author] += text.size() - origins.size();
    blame_ = std::move(blame);
    head_ = text;
  }

  void report() const {
    for (const auto &[author, lines] : written_) {
      long kept = std::count(blame_.begin(), blame_.end(), author);
      std::printf("%s wrote %zu lines, of which %ld remain\n", author.c_str(),
                  lines, kept);
    }
  }

private:
  Lines head_, blame_;
  std::unordered_map<std::string, size_t> written_;
};

static std::string inventLine() {
  if (rng() % 5 == 0)
    return rng() % 2 ? "}" : "";
  std::string line = "  value" + std::to_string(rng() % 400);
  return line + " = compute(" + std::to_string(rng() % 5000) + ");";
}

static void edit(Lines &text) {
  size_t length = 1 + rng() % 6;
  auto at = text.begin() + rng() % (text.size() - 30);
  if (rng() % 5 == 0) {
    std::rotate(at, at + length, at + 30);
  } else if (text.size() > 1500) {
    text.erase(at, at + length);
  } else {
    Lines block(length);
    std::generate(block.begin(), block.end(), inventLine);
    text.insert(at, block.begin(), block.end());
  }
}

int main(int argc, char **argv) {
  int revisions = argc > 1 ? std::atoi(argv[1]) : 700;
  const Lines authors = {"amara", "bjorn", "chen", "dolores"};
  Lines text(1500);
  std::generate(text.begin(), text.end(), inventLine);
  History history;
  for (int i = 0; i < revisions; ++i) {
    history.commit(authors[rng() % authors.size()], text);
    for (int edits = 1 + rng() % 8; edits > 0; --edits)
      edit(text);
  }
  history.report();
}
