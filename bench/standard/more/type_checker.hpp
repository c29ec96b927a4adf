// Type terms with variables, and the substitution that unifies them.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

struct Type;
using TypeRef = std::shared_ptr<const Type>;

// A type without a name is a variable.
struct Type {
  std::string name;
  std::vector<TypeRef> arguments;
  int variable = -1;
};

struct TypeError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

TypeRef makeType(std::string name, std::vector<TypeRef> arguments = {});
TypeRef makeVariable(int id);

class Unifier {
public:
  TypeRef fresh() { return makeVariable(nextVariable_++); }
  // Copies a signature, giving each of its variables a fresh one.
  TypeRef instantiate(const TypeRef &signature);
  // Throws if no substitution makes the two types equal.
  void unify(TypeRef left, TypeRef right);
  std::string show(TypeRef type) const;

private:
  TypeRef rename(const TypeRef &type, std::unordered_map<int, TypeRef> &names);
  TypeRef resolve(TypeRef type) const;
  bool occurs(int variable, TypeRef type) const;

  std::unordered_map<int, TypeRef> bindings_;
  int nextVariable_ = 0;
};
