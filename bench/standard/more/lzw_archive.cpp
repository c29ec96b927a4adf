// Compresses generated documents with LZW and checks that they expand again.
// SMALL: 2
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

using Codes = std::vector<std::uint16_t>;
constexpr size_t kMaxCodes = 1 << 14;

static Codes compress(const std::string &text) {
  std::unordered_map<std::string, std::uint16_t> table;
  for (int byte = 0; byte < 256; ++byte)
    table.emplace(std::string(1, static_cast<char>(byte)), byte);
  Codes codes;
  std::string phrase;
  for (char c : text) {
    std::string longer = phrase + c;
    if (table.count(longer)) {
      phrase = std::move(longer);
      continue;
    }
    codes.push_back(table.at(phrase));
    if (size_t next = table.size(); next < kMaxCodes)
      table.emplace(std::move(longer), next);
    phrase.assign(1, c);
  }
  if (!phrase.empty())
    codes.push_back(table.at(phrase));
  return codes;
}

static std::string expand(const Codes &codes) {
  std::vector<std::string> table;
  for (int byte = 0; byte < 256; ++byte)
    table.emplace_back(1, static_cast<char>(byte));
  std::string text, previous;
  for (std::uint16_t code : codes) {
    if (code > table.size() || (code == table.size() && previous.empty()))
      throw std::runtime_error("the stream has an undefined code");
    std::string phrase =
        code < table.size() ? table[code] : previous + previous.front();
    text += phrase;
    if (!previous.empty() && table.size() < kMaxCodes)
      table.push_back(previous + phrase.front());
    previous = std::move(phrase);
  }
  return text;
}

static std::string generateDocument(std::mt19937 &rng) {
  std::vector<std::string> vocabulary(50 + rng() % 400);
  for (std::string &word : vocabulary)
    for (int letters = 2 + rng() % 8; letters > 0; --letters)
      word += "etaoinshrdlucmfw"[rng() % 16];
  std::string text;
  for (int words = 5000 + rng() % 10000; words > 0; --words) {
    size_t range = 1 + rng() % vocabulary.size();
    text += vocabulary[rng() % range];
    text += rng() % 12 == 0 ? ".\n" : " ";
  }
  return text;
}

int main(int argc, char **argv) {
  int documents = argc > 1 ? std::atoi(argv[1]) : 80;
  std::mt19937 rng(106);
  std::map<std::string, Codes> archive;
  std::unordered_map<std::uint16_t, long> uses;
  size_t plain = 0, packed = 0;
  for (int i = 0; i < documents; ++i) {
    std::string text = generateDocument(rng);
    Codes &codes = archive["letters/" + std::to_string(i) + ".txt"];
    codes = compress(text);
    if (expand(codes) != text)
      throw std::logic_error("a document changed in the archive");
    for (std::uint16_t code : codes)
      ++uses[code];
    plain += text.size();
    packed += (codes.size() * 14 + 7) / 8;
  }
  std::printf("%zu files, %zu bytes packed into %zu\n", archive.size(), plain,
              packed);
  std::vector<std::pair<long, int>> ranking;
  for (const auto &[code, count] : uses)
    ranking.emplace_back(count, code);
  std::sort(ranking.rbegin(), ranking.rend());
  for (size_t i = 0; i < 3 && i < ranking.size(); ++i)
    std::printf("code %d is used %ld times\n", ranking[i].second,
                ranking[i].first);
}
