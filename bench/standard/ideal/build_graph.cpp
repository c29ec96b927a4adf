// Generates the dependency graph of a large project and plans the rebuild that
// follows each of many edits.
#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <queue>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

using Names = std::vector<std::string>;
using Ids = std::vector<int>;

struct GraphError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class BuildGraph {
public:
  void addTarget(const std::string &name, const Names &inputs, int seconds) {
    Target target{name, {}, {}, seconds};
    for (const std::string &input : inputs)
      target.inputs.push_back(lookUp(input));
    int id = static_cast<int>(targets_.size());
    if (!ids_.emplace(name, id).second)
      throw GraphError("duplicate target " + name);
    for (int input : target.inputs)
      targets_[input].users.push_back(id);
    targets_.push_back(std::move(target));
  }

  // Ranks the targets by name. No target may be added afterwards.
  void seal() {
    byRank_.resize(size());
    std::iota(byRank_.begin(), byRank_.end(), 0);
    std::sort(byRank_.begin(), byRank_.end(),
              [&](int a, int b) { return nameOf(a) < nameOf(b); });
    for (size_t rank = 0; rank < size(); ++rank)
      targets_[byRank_[rank]].rank = static_cast<int>(rank);
    scratch_.assign(size(), 0);
  }

  // The file and all that depends on it, each after its inputs.
  Ids schedule(const std::string &file) {
    Ids pending{lookUp(file)}, order;
    std::priority_queue<int, Ids, std::greater<int>> ready;
    ready.push(targets_[pending[0]].rank);
    while (!pending.empty()) {
      int id = pending.back();
      pending.pop_back();
      for (int user : targets_[id].users)
        if (scratch_[user]++ == 0)
          pending.push_back(user);
    }
    while (!ready.empty()) {
      order.push_back(byRank_[ready.top()]);
      ready.pop();
      for (int user : targets_[order.back()].users)
        if (--scratch_[user] == 0)
          ready.push(targets_[user].rank);
    }
    return order;
  }

  int criticalPath(const Ids &order) {
    int longest = 0;
    for (int id : order) {
      int start = 0;
      for (int input : targets_[id].inputs)
        start = std::max(start, scratch_[input]);
      longest = std::max(longest, scratch_[id] = start + targets_[id].seconds);
    }
    for (int id : order)
      scratch_[id] = 0;
    return longest;
  }

  const std::string &nameOf(int id) const { return targets_[id].name; }
  size_t size() const { return targets_.size(); }

private:
  struct Target {
    std::string name;
    Ids inputs, users;
    int seconds;
    int rank = 0;
  };

  int lookUp(const std::string &name) const {
    auto found = ids_.find(name);
    if (found == ids_.end())
      throw GraphError("unknown target " + name);
    return found->second;
  }

  boost::unordered_flat_map<std::string, int> ids_;
  std::vector<Target> targets_;
  Ids byRank_;
  Ids scratch_; // By target; zero between queries.
};

constexpr unsigned kModules = 400, kHeaders = 12, kSources = 25;
static std::mt19937 rng(77);

static std::string header(unsigned module, unsigned index) {
  return "include/module" + std::to_string(module) + "/part" +
         std::to_string(index) + ".h";
}

static std::string library(unsigned module) {
  return "out/lib/libmodule" + std::to_string(module) + ".a";
}

static std::unique_ptr<BuildGraph> generateProject() {
  auto graph = std::make_unique<BuildGraph>();
  for (unsigned module = 0; module < kModules; ++module) {
    for (unsigned i = 0; i < kHeaders; ++i)
      graph->addTarget(header(module, i), {}, 0);
    Names members;
    for (unsigned i = 0; i < kSources; ++i) {
      Names inputs;
      for (int j = 0; j < 8; ++j) {
        unsigned owner = rng() % (module + 1);
        inputs.push_back(header(owner, rng() % kHeaders));
      }
      members.push_back("out/obj/module" + std::to_string(module) + "/unit" +
                        std::to_string(i) + ".o");
      graph->addTarget(members.back(), inputs, 1 + rng() % 30);
    }
    for (int j = 0; module > 0 && j < 3; ++j)
      members.push_back(library(rng() % module));
    graph->addTarget(library(module), members, 2);
  }
  graph->seal();
  return graph;
}

int main(int argc, char **argv) {
  int edits = argc > 1 ? std::atoi(argv[1]) : 1500;
  auto graph = generateProject();
  unsigned long rebuilt = 0, seconds = 0, unknown = 0, digest = 0;
  for (int i = 0; i < edits; ++i) {
    unsigned module = rng() % (kModules + 4);
    try {
      Ids order = graph->schedule(header(module, rng() % kHeaders));
      rebuilt += order.size();
      seconds += graph->criticalPath(order);
      for (int id : order) {
        const std::string &name = graph->nameOf(id);
        digest = digest * 31 + name.size() + name[name.size() - 3];
      }
    } catch (const GraphError &) {
      ++unknown;
    }
  }
  std::printf("%zu targets, %lu rebuilt in %lu s, %lu unknown, digest %lu\n",
              graph->size(), rebuilt, seconds, unknown, digest);
}
