// Indexes generated product descriptions and answers conjunctive and ranked
// queries over the inverted index.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

using Terms = std::vector<std::string>;

struct Posting {
  int document;
  int frequency;
};

struct Hit {
  int document;
  long score;
};

struct UnknownTerm : std::runtime_error {
  explicit UnknownTerm(const std::string &term)
      : std::runtime_error("unknown term " + term) {}
};

class Index {
public:
  void add(const Terms &terms) {
    int document = static_cast<int>(lengths_.size());
    lengths_.push_back(static_cast<int>(terms.size()));
    std::unordered_map<std::string, int> frequencies;
    for (const std::string &term : terms)
      ++frequencies[term];
    for (const auto &[term, frequency] : frequencies)
      postings_[term].push_back({document, frequency});
  }

  void withdraw(int document) { withdrawn_.insert(document); }

  size_t countWithAll(const Terms &terms) const {
    std::unordered_set<int> candidates;
    for (const Posting &posting : postingsOf(terms.front()))
      if (!withdrawn_.count(posting.document))
        candidates.insert(posting.document);
    for (size_t i = 1; i < terms.size(); ++i) {
      std::unordered_set<int> kept;
      for (const Posting &posting : postingsOf(terms[i]))
        if (candidates.count(posting.document))
          kept.insert(posting.document);
      candidates = std::move(kept);
    }
    return candidates.size();
  }

  std::vector<Hit> rank(const Terms &terms, size_t limit) const {
    std::unordered_map<int, long> scores;
    for (const std::string &term : terms) {
      const auto &postings = postingsOf(term);
      long rarity = 1000 * static_cast<long>(lengths_.size()) /
                    static_cast<long>(postings.size());
      for (const Posting &posting : postings)
        if (!withdrawn_.count(posting.document))
          scores[posting.document] +=
              rarity * posting.frequency / lengths_[posting.document];
    }
    std::vector<Hit> hits;
    for (const auto &[document, score] : scores)
      hits.push_back({document, score});
    limit = std::min(limit, hits.size());
    std::partial_sort(hits.begin(), hits.begin() + limit, hits.end(),
                      [](const Hit &a, const Hit &b) {
                        return a.score != b.score ? a.score > b.score
                                                  : a.document < b.document;
                      });
    hits.resize(limit);
    return hits;
  }

  size_t termCount() const { return postings_.size(); }

private:
  const std::vector<Posting> &postingsOf(const std::string &term) const {
    auto found = postings_.find(term);
    if (found == postings_.end())
      throw UnknownTerm(term);
    return found->second;
  }

  std::unordered_map<std::string, std::vector<Posting>> postings_;
  std::unordered_set<int> withdrawn_;
  std::vector<int> lengths_;
};

static std::mt19937 rng(22);

static Terms randomTerms(size_t count) {
  Terms terms;
  while (terms.size() < count) {
    unsigned range = 60000u >> rng() % 10;
    terms.push_back("term" + std::to_string(rng() % range));
  }
  return terms;
}

int main(int argc, char **argv) {
  int documents = argc > 1 ? std::atoi(argv[1]) : 20000;
  auto index = std::make_unique<Index>();
  for (int i = 0; i < documents; ++i) {
    index->add(randomTerms(10 + rng() % 50));
    if (rng() % 20 == 0)
      index->withdraw(static_cast<int>(rng() % (i + 1)));
  }

  unsigned long matches = 0, digest = 0, rejected = 0;
  for (int i = 0; i < documents / 10; ++i) {
    Terms query = randomTerms(2 + rng() % 3);
    try {
      matches += index->countWithAll(query);
      for (const Hit &hit : index->rank(query, 10))
        digest = digest * 1000003 + hit.document + hit.score;
    } catch (const UnknownTerm &) {
      ++rejected;
    }
  }
  std::printf("%zu terms, %lu matches, %lu rejected, digest %lu\n",
              index->termCount(), matches, rejected, digest);
}
