//===- Poly.h - Polynomials in numbered variables ---------------*- C++ -*-===//

#ifndef MEMOPT_SUPPORT_POLY_H
#define MEMOPT_SUPPORT_POLY_H

#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <map>
#include <optional>

namespace memopt::loops {

using Integer = llvm::DynamicAPInt;
/// A product of variables, in rising order. The empty one is 1.
using Monomial = llvm::SmallVector<unsigned, 2>;

Integer powerOfTwo(unsigned exponent);

class Poly {
public:
  Poly() = default;
  Poly(const Integer &constant) { add({}, constant); }
  Poly(int64_t constant) : Poly(Integer(constant)) {}
  static Poly variable(unsigned number);

  /// No coefficient is zero.
  const std::map<Monomial, Integer> &getTerms() const { return terms; }
  std::optional<Integer> getIfConstant() const;
  /// Each once, in rising order.
  llvm::SmallVector<unsigned> getVariables() const;
  /// Whether it is too large to be worth working with.
  bool isUnwieldy() const;

  /// Returns `q` and `r` such that this is `q * variable + r`, and `r` does not
  /// hold the variable.
  std::pair<Poly, Poly> divide(unsigned number) const;
  Poly substitute(llvm::function_ref<Poly(unsigned)> replace) const;

  void add(const Monomial &monomial, const Integer &coefficient);
  Poly &operator+=(const Poly &other);
  friend Poly operator+(Poly a, const Poly &b) { return a += b; }
  friend Poly operator-(const Poly &a, const Poly &b) { return a + b * -1; }
  friend Poly operator*(const Poly &a, const Poly &b) { return a.multiply(b); }
  bool operator==(const Poly &) const = default;

private:
  Poly multiply(const Poly &other) const;

  std::map<Monomial, Integer> terms;
};

} // namespace memopt::loops

#endif // MEMOPT_SUPPORT_POLY_H
