// Infers the types of the local variables of generated functions.
// SMALL: 300
#include "type_checker.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>

struct Call {
  std::string result, callee;
  std::vector<std::string> arguments;
};

static std::mt19937 rng(101);
static std::unordered_map<std::string, TypeRef> builtins;
static std::map<std::string, long> inferred, errors;

static TypeRef arrow(TypeRef from, TypeRef to) {
  return makeType("Fn", {from, to});
}

static void declareBuiltins() {
  TypeRef a = makeVariable(0), b = makeVariable(1), integer = makeType("Int");
  TypeRef list = makeType("List", {a}), pair = makeType("Pair", {a, b});
  builtins["singleton"] = arrow(a, list);
  builtins["hash"] = arrow(a, integer);
  builtins["head"] = arrow(list, a);
  builtins["describe"] = arrow(a, makeType("String"));
  builtins["zip"] = arrow(a, arrow(b, pair));
  builtins["prefer"] = arrow(a, arrow(b, a));
}

static std::vector<Call> generateBody() {
  static const std::vector<std::pair<std::string, int>> common = {
      {"singleton", 1},
      {"hash", 1},
      {"describe", 1},
      {"zip", 2},
      {"prefer", 2}};
  std::vector<std::string> visible = {"self", "input", "options"};
  std::vector<Call> body;
  for (int left = 8 + rng() % 30; left > 0; --left) {
    auto [callee, arity] = common[rng() % common.size()];
    if (arity == 1 && rng() % 50 == 0)
      callee = "head";
    Call call{"local" + std::to_string(body.size()), callee, {}};
    for (int i = 0; i < arity; ++i)
      call.arguments.push_back(visible[rng() % visible.size()]);
    visible.push_back(call.result);
    body.push_back(std::move(call));
  }
  return body;
}

static void check(const std::vector<Call> &body) {
  Unifier unifier;
  std::unordered_map<std::string, TypeRef> locals;
  for (const char *parameter : {"self", "input", "options"})
    locals[parameter] = unifier.fresh();
  for (const Call &call : body) {
    TypeRef type = unifier.instantiate(builtins.at(call.callee));
    for (const std::string &argument : call.arguments) {
      TypeRef result = unifier.fresh();
      unifier.unify(type, arrow(locals.at(argument), result));
      type = result;
    }
    locals.emplace(call.result, type);
  }
  for (const auto &[name, type] : locals)
    ++inferred[unifier.show(type)];
}

int main(int argc, char **argv) {
  int functions = argc > 1 ? std::atoi(argv[1]) : 15000;
  declareBuiltins();
  for (int i = 0; i < functions; ++i) {
    try {
      check(generateBody());
    } catch (const TypeError &error) {
      ++errors[error.what()];
    }
  }
  std::printf("%zu distinct types\n", inferred.size());
  std::printf("%ld lists of integers\n", inferred["List[Int]"]);
  for (const auto &[message, count] : errors)
    std::printf("%ld times: %s\n", count, message.c_str());
}
