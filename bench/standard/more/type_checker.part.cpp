// Implements the instantiation, unification and printing of type terms.
#include "type_checker.hpp"

#include <algorithm>
#include <stack>
#include <utility>

TypeRef makeType(std::string name, std::vector<TypeRef> arguments) {
  return std::make_shared<Type>(Type{std::move(name), std::move(arguments)});
}

TypeRef makeVariable(int id) {
  return std::make_shared<Type>(Type{"", {}, id});
}

TypeRef Unifier::instantiate(const TypeRef &signature) {
  std::unordered_map<int, TypeRef> names;
  return rename(signature, names);
}

TypeRef Unifier::rename(const TypeRef &type,
                        std::unordered_map<int, TypeRef> &names) {
  if (type->name.empty()) {
    TypeRef &renamed = names[type->variable];
    if (!renamed)
      renamed = fresh();
    return renamed;
  }
  std::vector<TypeRef> arguments;
  for (const TypeRef &argument : type->arguments)
    arguments.push_back(rename(argument, names));
  return makeType(type->name, std::move(arguments));
}

TypeRef Unifier::resolve(TypeRef type) const {
  while (type->name.empty()) {
    auto bound = bindings_.find(type->variable);
    if (bound == bindings_.end())
      break;
    type = bound->second;
  }
  return type;
}

bool Unifier::occurs(int variable, TypeRef type) const {
  type = resolve(type);
  return type->variable == variable ||
         std::any_of(
             type->arguments.begin(), type->arguments.end(),
             [&](const TypeRef &inner) { return occurs(variable, inner); });
}

void Unifier::unify(TypeRef left, TypeRef right) {
  std::stack<std::pair<TypeRef, TypeRef>> pending;
  pending.emplace(left, right);
  while (!pending.empty()) {
    TypeRef a = resolve(pending.top().first), b = resolve(pending.top().second);
    pending.pop();
    if (b->name.empty())
      std::swap(a, b);
    if (a->name.empty()) {
      if (a->variable == b->variable)
        continue;
      if (occurs(a->variable, b))
        throw TypeError("infinite type");
      bindings_[a->variable] = b;
    } else if (a->name != b->name) {
      throw TypeError(a->name + " is not " + b->name);
    } else {
      for (size_t i = 0; i < a->arguments.size(); ++i)
        pending.emplace(a->arguments[i], b->arguments[i]);
    }
  }
}

std::string Unifier::show(TypeRef type) const {
  type = resolve(type);
  std::string text = type->name.empty() ? "_" : type->name;
  for (const TypeRef &argument : type->arguments)
    text += "[" + show(argument) + "]";
  return text;
}
