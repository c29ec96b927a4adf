// Corrects generated misspellings with an index of one-letter deletions.
// SMALL: 12000
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

static std::mt19937 rng(104);

static int editDistance(const std::string &a, const std::string &b) {
  std::vector<int> previous(b.size() + 1), current(b.size() + 1);
  std::iota(previous.begin(), previous.end(), 0);
  for (char letter : a) {
    current[0] = previous[0] + 1;
    for (size_t j = 0; j < b.size(); ++j)
      current[j + 1] = std::min({current[j] + 1, previous[j + 1] + 1,
                                 previous[j] + (letter != b[j])});
    previous.swap(current);
  }
  return previous.back();
}

class Dictionary {
public:
  void learn(const std::string &word) {
    if (++frequency_[word] == 1)
      for (const std::string &variant : variantsOf(word))
        index_[variant].push_back(word);
  }

  bool knows(const std::string &word) const { return frequency_.count(word); }

  std::optional<std::string> suggest(const std::string &word) const {
    std::set<std::string> candidates;
    for (const std::string &variant : variantsOf(word))
      if (auto found = index_.find(variant); found != index_.end())
        candidates.insert(found->second.begin(), found->second.end());
    if (candidates.empty())
      return std::nullopt;
    std::vector<std::tuple<int, int, std::string>> ranked;
    for (const std::string &candidate : candidates)
      ranked.emplace_back(editDistance(word, candidate),
                          -frequency_.at(candidate), candidate);
    return std::get<2>(*std::min_element(ranked.begin(), ranked.end()));
  }

private:
  static std::vector<std::string> variantsOf(const std::string &word) {
    std::vector<std::string> variants = {word};
    for (size_t i = 0; i < word.size(); ++i)
      variants.push_back(word.substr(0, i) + word.substr(i + 1));
    return variants;
  }

  std::unordered_map<std::string, int> frequency_;
  std::unordered_map<std::string, std::vector<std::string>> index_;
};

static std::string inventWord() {
  std::string word;
  for (int syllables = 2 + rng() % 4; syllables > 0; --syllables) {
    word += "bcdfghklmnprstvw"[rng() % 16];
    word += "aeiou"[rng() % 5];
  }
  return word;
}

static std::string mistype(std::string word) {
  size_t at = rng() % (word.size() - 1);
  char letter = static_cast<char>('a' + rng() % 26);
  switch (rng() % 4) {
  case 0:
    return word.erase(at, 1);
  case 1:
    return word.insert(at, 1, letter);
  case 2:
    return word.replace(at, 1, 1, letter);
  default:
    std::swap(word[at], word[at + 1]);
    return word;
  }
}

int main(int argc, char **argv) {
  int length = argc > 1 ? std::atoi(argv[1]) : 250000;
  std::vector<std::string> words(length / 12 + 1);
  std::generate(words.begin(), words.end(), inventWord);
  Dictionary dictionary;
  for (const std::string &word : words)
    dictionary.learn(word);
  std::map<std::string, long> outcomes;
  for (int i = 0; i < length; ++i) {
    const std::string &meant = words[rng() % words.size()];
    std::string typed = rng() % 3 == 0 ? mistype(meant) : meant;
    if (rng() % 100 == 0)
      typed = inventWord();
    if (dictionary.knows(typed)) {
      dictionary.learn(typed);
      ++outcomes["accepted"];
    } else if (auto suggestion = dictionary.suggest(typed)) {
      ++outcomes[*suggestion == meant ? "corrected" : "miscorrected"];
    } else {
      ++outcomes["unknown"];
    }
  }
  for (const auto &[outcome, count] : outcomes)
    std::printf("%ld %s\n", count, outcome.c_str());
}
