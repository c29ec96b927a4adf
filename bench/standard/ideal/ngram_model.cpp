// Trains a trigram model with back-off on generated sentences, then measures
// how often it predicts the next word.
#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

using Sentence = std::vector<std::string>;

class Corpus {
public:
  explicit Corpus(size_t vocabulary) {
    static const char *const syllables[] = {
        "ba",  "con", "de",  "fi", "gor", "ha",   "in", "lu",
        "mer", "no",  "pre", "ra", "sti", "tion", "ve", "wo"};
    for (size_t i = 0; i < vocabulary; ++i) {
      std::string word;
      for (size_t rest = i + 1; rest != 0; rest /= 16)
        word += syllables[rest % 16];
      words_.push_back(word);
    }
  }

  Sentence next() {
    Sentence sentence;
    size_t current = common();
    for (size_t length = 6 + rng_() % 14; length != 0; --length) {
      sentence.push_back(words_[current]);
      // Most words are followed by one of a few companions.
      current = rng_() % 4 ? (current * 31 + 7 * (rng_() % 3)) % words_.size()
                           : common();
    }
    return sentence;
  }

private:
  size_t common() {
    size_t range = 1 + (words_.size() >> rng_() % 12);
    return rng_() % range % words_.size();
  }

  std::mt19937 rng_{11};
  std::vector<std::string> words_;
};

class Model {
public:
  void train(const Sentence &sentence) {
    uint32_t first = 0, second = 0;
    for (size_t i = 0; i < sentence.size(); ++i) {
      uint32_t word = intern(sentence[i]);
      ++words_[word].count;
      if (i >= 1)
        record(words_[second].context, uint64_t{second} << 21 | word, word);
      if (i >= 2) {
        uint64_t history = uint64_t{first + 1} << 21 | second;
        record(pairs_[history], history << 21 | word, word);
      }
      first = second;
      second = word;
    }
  }

  // The likeliest word after the two given, or null if the second was never
  // followed by any.
  const std::string *predict(const std::string &first,
                             const std::string &second) const {
    auto a = ids_.find(first), b = ids_.find(second);
    if (b == ids_.end())
      return nullptr;
    const Context *context = &words_[b->second].context;
    if (a != ids_.end()) {
      auto found = pairs_.find(uint64_t{a->second + 1} << 21 | b->second);
      if (found != pairs_.end() && found->second.total >= 3)
        context = &found->second;
    }
    return context->total ? &words_[context->best].text : nullptr;
  }

  std::vector<std::pair<std::string, int>> commonest(size_t count) const {
    std::vector<std::pair<std::string, int>> ranked;
    for (const Word &word : words_)
      ranked.emplace_back(word.text, word.count);
    std::sort(ranked.begin(), ranked.end(), [](const auto &a, const auto &b) {
      return a.second != b.second ? a.second > b.second : a.first < b.first;
    });
    ranked.resize(std::min(count, ranked.size()));
    return ranked;
  }

  size_t contextCount() const {
    return pairs_.size() +
           std::count_if(words_.begin(), words_.end(),
                         [](const Word &w) { return w.context.total; });
  }

private:
  struct Context {
    uint32_t best = 0;
    int bestCount = 0;
    int total = 0;
  };
  struct Word {
    std::string text;
    int count = 0;
    Context context;
  };

  uint32_t intern(const std::string &text) {
    auto [at, added] =
        ids_.try_emplace(text, static_cast<uint32_t>(words_.size()));
    if (added)
      words_.push_back({text, 0, {}});
    return at->second;
  }

  void record(Context &context, uint64_t gram, uint32_t word) {
    ++context.total;
    int count = ++grams_[gram];
    if (count > context.bestCount) {
      context.bestCount = count;
      context.best = word;
    }
  }

  boost::unordered_flat_map<std::string, uint32_t> ids_;
  std::vector<Word> words_;
  boost::unordered_flat_map<uint64_t, Context> pairs_;
  boost::unordered_flat_map<uint64_t, int> grams_;
};

int main(int argc, char **argv) {
  int sentences = argc > 1 ? std::atoi(argv[1]) : 30000;
  Corpus corpus(8000);
  Model model;
  for (int i = 0; i < sentences; ++i)
    model.train(corpus.next());

  long asked = 0, right = 0;
  for (int i = 0; i < sentences / 2; ++i) {
    Sentence sentence = corpus.next();
    for (size_t at = 2; at < sentence.size(); ++at) {
      const std::string *guess =
          model.predict(sentence[at - 2], sentence[at - 1]);
      ++asked;
      right += guess && *guess == sentence[at];
    }
  }
  std::printf("%zu contexts, %ld of %ld predicted\n", model.contextCount(),
              right, asked);
  for (const auto &[word, count] : model.commonest(5))
    std::printf("%s %d\n", word.c_str(), count);
}
