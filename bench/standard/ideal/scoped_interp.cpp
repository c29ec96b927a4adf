// Runs a generated block-structured script in a tree-walking interpreter that
// keeps a symbol table for each scope.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

struct NameError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

static std::unordered_map<std::string, int> symbolIds;

static int intern(const std::string &name) {
  return symbolIds.try_emplace(name, static_cast<int>(symbolIds.size()))
      .first->second;
}

// Each symbol has one slot for its innermost binding. A scope restores the
// bindings that it hid.
class Scope {
public:
  Scope() : mark_(hidden_.size()) { ++depth_; }
  ~Scope() {
    for (; hidden_.size() > mark_; hidden_.pop_back())
      bindings_[hidden_.back().first] = hidden_.back().second;
    --depth_;
  }

  static void define(int symbol, long value) {
    if (bindings_[symbol].depth != depth_)
      hidden_.emplace_back(symbol, bindings_[symbol]);
    bindings_[symbol] = {value, depth_};
  }

  static long &resolve(int symbol, const std::string &name) {
    if (bindings_[symbol].depth == 0)
      throw NameError(name + " is not defined");
    return bindings_[symbol].value;
  }

private:
  struct Binding {
    long value;
    int depth;
  };
  static inline Binding bindings_[256];
  static inline std::vector<std::pair<int, Binding>> hidden_;
  static inline int depth_ = 0;
  size_t mark_;
};

enum class Kind { Number, Name, Add, Multiply, Let, Assign, Repeat };

struct Node {
  Kind kind;
  long number = 0;
  int symbol = 0;
  std::string name;
  std::vector<std::unique_ptr<Node>> children;
};

constexpr long kModulus = 1000003;
static long statementsRun = 0;

static long evaluate(const Node &node) {
  switch (node.kind) {
  case Kind::Number:
    return node.number;
  case Kind::Name:
    return Scope::resolve(node.symbol, node.name);
  case Kind::Add:
    return (evaluate(*node.children[0]) + evaluate(*node.children[1])) %
           kModulus;
  case Kind::Multiply:
    return evaluate(*node.children[0]) * evaluate(*node.children[1]) % kModulus;
  case Kind::Let:
    Scope::define(node.symbol, evaluate(*node.children[0]));
    return 0;
  case Kind::Assign: {
    long value = evaluate(*node.children[0]);
    return Scope::resolve(node.symbol, node.name) = value;
  }
  case Kind::Repeat:
    for (long round = 0; round < node.number; ++round) {
      Scope inner;
      Scope::define(node.symbol, round);
      for (const auto &statement : node.children) {
        ++statementsRun;
        evaluate(*statement);
      }
    }
    return 0;
  }
  throw std::logic_error("unknown kind of node");
}

static std::mt19937 rng(33);

static std::unique_ptr<Node> makeNode(Kind kind, std::string name = "",
                                      long number = 0) {
  return std::unique_ptr<Node>(new Node{kind, number, intern(name), name, {}});
}

static std::unique_ptr<Node>
makeExpression(const std::vector<std::string> &visible, int depth) {
  if (depth == 0)
    return rng() % 4 ? makeNode(Kind::Name, visible[rng() % visible.size()])
                     : makeNode(Kind::Number, "", 1 + rng() % 99);
  auto node = makeNode(rng() % 3 ? Kind::Add : Kind::Multiply);
  node->children.push_back(makeExpression(visible, depth - 1));
  node->children.push_back(makeExpression(visible, depth - 1));
  return node;
}

static std::unique_ptr<Node> makeBlock(std::vector<std::string> visible,
                                       int depth) {
  auto block = makeNode(Kind::Repeat, "index" + std::to_string(depth), 3);
  visible.push_back(block->name);
  for (int i = 0; i < 8; ++i) {
    if (depth > 0 && i % 4 == 3) {
      block->children.push_back(makeBlock(visible, depth - 1));
      continue;
    }
    bool declares = rng() % 2;
    auto statement =
        declares ? makeNode(Kind::Let, "local_" + std::to_string(rng() % 40))
                 : makeNode(Kind::Assign, visible[rng() % visible.size()]);
    statement->children.push_back(makeExpression(visible, 2));
    if (declares)
      visible.push_back(statement->name);
    block->children.push_back(std::move(statement));
  }
  return block;
}

int main(int argc, char **argv) {
  int scripts = argc > 1 ? std::atoi(argv[1]) : 80;
  Scope globals;
  std::vector<std::string> names;
  for (int i = 0; i < 30; ++i) {
    names.push_back("setting_" + std::to_string(i));
    Scope::define(intern(names.back()), i + 1);
  }
  int errors = 0;
  for (int i = 0; i < scripts; ++i) {
    auto visible = names;
    if (i % 10 == 9)
      visible.push_back("misspelt");
    try {
      evaluate(*makeBlock(visible, 4));
    } catch (const NameError &) {
      ++errors;
    }
  }
  unsigned long digest = 0;
  for (const std::string &name : names)
    digest = digest * 131 + Scope::resolve(intern(name), name);
  std::printf("%ld statements, %d errors, digest %lu\n", statementsRun, errors,
              digest);
}
