// Trains a trigram model with back-off on generated sentences, then measures
// how often it predicts the next word.
#include <algorithm>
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
    for (size_t i = 0; i < sentence.size(); ++i) {
      ++unigrams_[sentence[i]];
      if (i >= 1)
        record(sentence[i - 1], sentence[i]);
      if (i >= 2)
        record(sentence[i - 2] + " " + sentence[i - 1], sentence[i]);
    }
  }

  // The likeliest word after the two given, or null if the second was never
  // followed by any.
  const std::string *predict(const std::string &first,
                             const std::string &second) const {
    auto found = contexts_.find(first + " " + second);
    if (found == contexts_.end() || found->second.total < 3)
      found = contexts_.find(second);
    return found == contexts_.end() ? nullptr : &found->second.best;
  }

  std::vector<std::pair<std::string, int>> commonest(size_t count) const {
    std::vector<std::pair<std::string, int>> ranked(unigrams_.begin(),
                                                    unigrams_.end());
    std::sort(ranked.begin(), ranked.end(), [](const auto &a, const auto &b) {
      return a.second != b.second ? a.second > b.second : a.first < b.first;
    });
    ranked.resize(std::min(count, ranked.size()));
    return ranked;
  }

  size_t contextCount() const { return contexts_.size(); }

private:
  struct Context {
    std::unordered_map<std::string, int> followers;
    std::string best;
    int bestCount = 0;
    int total = 0;
  };

  void record(const std::string &history, const std::string &word) {
    Context &context = contexts_[history];
    ++context.total;
    int count = ++context.followers[word];
    if (count > context.bestCount) {
      context.bestCount = count;
      context.best = word;
    }
  }

  std::unordered_map<std::string, int> unigrams_;
  std::unordered_map<std::string, Context> contexts_;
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
