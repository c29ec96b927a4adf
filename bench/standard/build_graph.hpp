// A graph of named build targets, with the queries that an incremental build
// needs.
#pragma once

#include <stdexcept>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

using Names = std::vector<std::string>;
using NameSet = std::unordered_set<std::string>;

struct GraphError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class BuildGraph {
public:
  // Throws if the name is taken or an input is unknown.
  void addTarget(const std::string &name, const Names &inputs, int seconds);
  // The file itself, and all that depends on it.
  NameSet affectedBy(const std::string &file) const;
  // The given targets, each after its inputs.
  Names schedule(const NameSet &dirty) const;
  // The time to build a schedule with any number of workers.
  int criticalPath(const Names &order) const;
  size_t size() const { return targets_.size(); }

private:
  struct Target {
    Names inputs;
    Names users;
    int seconds = 0;
  };

  const Target &lookUp(const std::string &name) const;

  std::unordered_map<std::string, Target> targets_;
};
