// Merges layered settings for many hosts and expands their ${name} references.
// SMALL: 30
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

using Settings = std::map<std::string, std::string>;

struct ConfigError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Layer {
  std::shared_ptr<const Layer> parent;
  Settings values;

  Settings flatten() const {
    Settings merged = parent ? parent->flatten() : Settings();
    for (const auto &[key, value] : values)
      merged.insert_or_assign(key, value);
    return merged;
  }
};

class Resolver {
public:
  explicit Resolver(const Layer &layer) : raw_(layer.flatten()) {}

  const std::string &get(const std::string &key) {
    if (auto known = resolved_.find(key); known != resolved_.end())
      return known->second;
    auto entry = raw_.find(key);
    if (entry == raw_.end())
      throw ConfigError("undefined reference");
    if (!active_.insert(key).second)
      throw ConfigError("circular reference");
    std::string text = entry->second;
    for (size_t open; (open = text.find("${")) != std::string::npos;) {
      size_t close = text.find('}', open);
      text.replace(open, close - open + 1,
                   get(text.substr(open + 2, close - open - 2)));
    }
    active_.erase(key);
    return resolved_[key] = std::move(text);
  }

  Settings section(const std::string &name) {
    std::string prefix = name + ".";
    Settings result;
    for (auto it = raw_.lower_bound(prefix);
         it != raw_.end() && it->first.compare(0, prefix.size(), prefix) == 0;
         ++it)
      result.emplace(it->first.substr(prefix.size()), get(it->first));
    return result;
  }

private:
  Settings raw_;
  std::unordered_map<std::string, std::string> resolved_;
  std::set<std::string> active_;
};

constexpr unsigned kKeys = 300;
static const std::vector<std::string> sections = {"db", "http", "cache",
                                                  "logging", "authentication"};
static std::mt19937 rng(109);

static std::string keyName(unsigned index) {
  return sections[index % sections.size()] + ".option" + std::to_string(index);
}

static std::string valueFor(unsigned index) {
  std::string value = "v" + std::to_string(rng() % 1000);
  if (index > 0 && rng() % 2 == 0)
    value += "/${" + keyName(rng() % index) + "}";
  return value;
}

static std::shared_ptr<Layer> derive(std::shared_ptr<const Layer> parent,
                                     int overrides) {
  auto layer = std::make_shared<Layer>();
  layer->parent = std::move(parent);
  for (int i = 0; i < overrides; ++i) {
    unsigned index = rng() % kKeys;
    layer->values[keyName(index)] = valueFor(index);
  }
  return layer;
}

int main(int argc, char **argv) {
  int hosts = argc > 1 ? std::atoi(argv[1]) : 1500;
  auto defaults = std::make_shared<Layer>();
  for (unsigned index = 0; index < kKeys; ++index)
    defaults->values[keyName(index)] = valueFor(index);
  std::vector<std::shared_ptr<Layer>> clusters;
  for (int i = 0; i < 12; ++i)
    clusters.push_back(derive(defaults, 50));
  std::unordered_map<std::string, int> valueUses, failures;
  size_t bytes = 0;
  for (int i = 0; i < hosts; ++i) {
    auto host = derive(clusters[rng() % clusters.size()], 10);
    if (rng() % 20 == 0)
      host->values[keyName(0)] = "${" + keyName(rng() % (kKeys + 60)) + "}";
    try {
      Resolver resolver(*host);
      for (const std::string &name : sections) {
        for (const auto &[key, value] : resolver.section(name)) {
          bytes += key.size() + value.size();
          ++valueUses[value];
        }
      }
    } catch (const ConfigError &error) {
      ++failures[error.what()];
    }
  }
  std::printf("%zu bytes, %zu distinct values\n", bytes, valueUses.size());
  for (const auto &[reason, count] : failures)
    std::printf("%d hosts failed: %s\n", count, reason.c_str());
}
