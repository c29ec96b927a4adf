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

class Scope {
public:
  explicit Scope(std::shared_ptr<Scope> parent = nullptr)
      : parent_(std::move(parent)) {}

  void define(const std::string &name, long value) { symbols_[name] = value; }

  long &resolve(const std::string &name) {
    for (Scope *scope = this; scope; scope = scope->parent_.get()) {
      auto found = scope->symbols_.find(name);
      if (found != scope->symbols_.end())
        return found->second;
    }
    throw NameError(name + " is not defined");
  }

private:
  std::shared_ptr<Scope> parent_;
  std::unordered_map<std::string, long> symbols_;
};

enum class Kind { Number, Name, Add, Multiply, Let, Assign, Repeat };

struct Node {
  Kind kind;
  long number = 0;
  std::string name;
  std::vector<std::unique_ptr<Node>> children;
};

constexpr long kModulus = 1000003;
static long statementsRun = 0;

static long evaluate(const Node &node, const std::shared_ptr<Scope> &scope) {
  switch (node.kind) {
  case Kind::Number:
    return node.number;
  case Kind::Name:
    return scope->resolve(node.name);
  case Kind::Add:
    return (evaluate(*node.children[0], scope) +
            evaluate(*node.children[1], scope)) %
           kModulus;
  case Kind::Multiply:
    return evaluate(*node.children[0], scope) *
           evaluate(*node.children[1], scope) % kModulus;
  case Kind::Let:
    scope->define(node.name, evaluate(*node.children[0], scope));
    return 0;
  case Kind::Assign: {
    long value = evaluate(*node.children[0], scope);
    return scope->resolve(node.name) = value;
  }
  case Kind::Repeat:
    for (long round = 0; round < node.number; ++round) {
      auto inner = std::make_shared<Scope>(scope);
      inner->define(node.name, round);
      for (const auto &statement : node.children) {
        ++statementsRun;
        evaluate(*statement, inner);
      }
    }
    return 0;
  }
  throw std::logic_error("unknown kind of node");
}

static std::mt19937 rng(33);

static std::unique_ptr<Node> makeNode(Kind kind, std::string name = "",
                                      long number = 0) {
  return std::unique_ptr<Node>(new Node{kind, number, std::move(name), {}});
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
  auto globals = std::make_shared<Scope>();
  std::vector<std::string> names;
  for (int i = 0; i < 30; ++i) {
    names.push_back("setting_" + std::to_string(i));
    globals->define(names.back(), i + 1);
  }
  int errors = 0;
  for (int i = 0; i < scripts; ++i) {
    auto visible = names;
    if (i % 10 == 9)
      visible.push_back("misspelt");
    try {
      evaluate(*makeBlock(visible, 4), globals);
    } catch (const NameError &) {
      ++errors;
    }
  }
  unsigned long digest = 0;
  for (const std::string &name : names)
    digest = digest * 131 + globals->resolve(name);
  std::printf("%ld statements, %d errors, digest %lu\n", statementsRun, errors,
              digest);
}
