// Implements the queries of the graph of build targets.
#include "build_graph.hpp"

#include <algorithm>
#include <set>

const BuildGraph::Target &BuildGraph::lookUp(const std::string &name) const {
  auto found = targets_.find(name);
  if (found == targets_.end())
    throw GraphError("unknown target " + name);
  return found->second;
}

void BuildGraph::addTarget(const std::string &name, const Names &inputs,
                           int seconds) {
  if (targets_.count(name))
    throw GraphError("duplicate target " + name);
  for (const std::string &input : inputs)
    lookUp(input);
  for (const std::string &input : inputs)
    targets_[input].users.push_back(name);
  targets_[name] = Target{inputs, {}, seconds};
}

NameSet BuildGraph::affectedBy(const std::string &file) const {
  NameSet seen{file};
  Names pending{file};
  while (!pending.empty()) {
    std::string name = std::move(pending.back());
    pending.pop_back();
    for (const std::string &user : lookUp(name).users)
      if (seen.insert(user).second)
        pending.push_back(user);
  }
  return seen;
}

Names BuildGraph::schedule(const NameSet &dirty) const {
  std::unordered_map<std::string, int> waitingFor;
  std::set<std::string> ready;
  for (const std::string &name : dirty) {
    int count = 0;
    for (const std::string &input : lookUp(name).inputs)
      count += static_cast<int>(dirty.count(input));
    if (count == 0)
      ready.insert(name);
    else
      waitingFor[name] = count;
  }
  Names order;
  while (!ready.empty()) {
    order.push_back(*ready.begin());
    ready.erase(ready.begin());
    for (const std::string &user : lookUp(order.back()).users)
      if (--waitingFor.at(user) == 0)
        ready.insert(user);
  }
  if (order.size() != dirty.size())
    throw GraphError("the targets form a cycle");
  return order;
}

int BuildGraph::criticalPath(const Names &order) const {
  std::unordered_map<std::string, int> finish;
  int longest = 0;
  for (const std::string &name : order) {
    const Target &target = lookUp(name);
    int start = 0;
    for (const std::string &input : target.inputs)
      if (auto found = finish.find(input); found != finish.end())
        start = std::max(start, found->second);
    finish[name] = start + target.seconds;
    longest = std::max(longest, start + target.seconds);
  }
  return longest;
}
