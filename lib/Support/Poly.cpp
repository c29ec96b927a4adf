//===- Poly.cpp - Polynomials in numbered variables -----------------------===//

#include "memopt/Support/Poly.h"

#include "llvm/ADT/STLExtras.h"

using namespace memopt::loops;

static constexpr unsigned kMaxTerms = 24, kMaxDegree = 4, kMaxBits = 128;

Integer memopt::loops::powerOfTwo(unsigned exponent) {
  if (exponent < 63)
    return Integer(int64_t(1) << exponent);
  return Integer(llvm::APInt::getOneBitSet(exponent + 2, exponent));
}

Poly Poly::variable(unsigned number) {
  Poly result;
  result.add({number}, Integer(1));
  return result;
}

std::optional<Integer> Poly::getIfConstant() const {
  if (terms.empty())
    return Integer(0);
  if (terms.size() == 1 && terms.begin()->first.empty())
    return terms.begin()->second;
  return std::nullopt;
}

llvm::SmallVector<unsigned> Poly::getVariables() const {
  llvm::SmallVector<unsigned> all;
  for (const Monomial &monomial : llvm::make_first_range(terms))
    all.append(monomial);
  llvm::sort(all);
  all.erase(llvm::unique(all), all.end());
  return all;
}

bool Poly::isUnwieldy() const {
  static const Integer limit = powerOfTwo(kMaxBits);
  return terms.size() > kMaxTerms || llvm::any_of(terms, [](const auto &term) {
           return term.first.size() > kMaxDegree || abs(term.second) > limit;
         });
}

std::pair<Poly, Poly> Poly::divide(unsigned number) const {
  Poly quotient, remainder;
  for (const auto &[monomial, coefficient] : terms) {
    Monomial rest = monomial;
    auto *found = llvm::find(rest, number);
    bool divides = found != rest.end();
    if (divides)
      rest.erase(found);
    (divides ? quotient : remainder).add(rest, coefficient);
  }
  return {quotient, remainder};
}

Poly Poly::substitute(llvm::function_ref<Poly(unsigned)> replace) const {
  Poly sum;
  for (const auto &[monomial, coefficient] : terms) {
    Poly product = coefficient;
    for (unsigned number : monomial)
      product = product * replace(number);
    sum += product;
  }
  return sum;
}

void Poly::add(const Monomial &monomial, const Integer &coefficient) {
  auto term = terms.try_emplace(monomial, 0).first;
  term->second += coefficient;
  if (term->second == 0)
    terms.erase(term);
}

Poly &Poly::operator+=(const Poly &other) {
  for (const auto &[monomial, coefficient] : other.terms)
    add(monomial, coefficient);
  return *this;
}

Poly Poly::multiply(const Poly &other) const {
  Poly product;
  for (const auto &[left, a] : terms)
    for (const auto &[right, b] : other.terms) {
      Monomial both;
      std::merge(left.begin(), left.end(), right.begin(), right.end(),
                 std::back_inserter(both));
      product.add(both, a * b);
    }
  return product;
}
