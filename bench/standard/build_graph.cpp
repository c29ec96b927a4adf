// Generates the dependency graph of a large project and plans the rebuild that
// follows each of many edits.
#include "build_graph.hpp"

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>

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
  return graph;
}

int main(int argc, char **argv) {
  int edits = argc > 1 ? std::atoi(argv[1]) : 1500;
  auto graph = generateProject();
  unsigned long rebuilt = 0, seconds = 0, unknown = 0, digest = 0;
  for (int i = 0; i < edits; ++i) {
    unsigned module = rng() % (kModules + 4);
    try {
      Names order =
          graph->schedule(graph->affectedBy(header(module, rng() % kHeaders)));
      rebuilt += order.size();
      seconds += graph->criticalPath(order);
      for (const std::string &name : order)
        digest = digest * 31 + name.size() + name[name.size() - 3];
    } catch (const GraphError &) {
      ++unknown;
    }
  }
  std::printf("%zu targets, %lu rebuilt in %lu s, %lu unknown, digest %lu\n",
              graph->size(), rebuilt, seconds, unknown, digest);
}
