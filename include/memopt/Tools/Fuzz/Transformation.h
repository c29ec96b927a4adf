//===- Transformation.h - A change that keeps meaning -----------*- C++ -*-===//
//
// The design is spirv-fuzz's (Donaldson et al., PLDI 2021). A transformation is
// plain data. It may be tried on any program, and is skipped where its
// precondition fails, so every part of a sequence is a valid sequence too.
//
// Saved sequences name the kinds, their fields and their choices. Those can be
// added to, but never renamed or given another meaning.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_TOOLS_FUZZ_TRANSFORMATION_H
#define MEMOPT_TOOLS_FUZZ_TRANSFORMATION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <memory>
#include <random>
#include <string>

namespace memopt::fuzz {

class Variant;

/// Names an instruction, op, argument or global. See `Variant`.
using Site = std::string;

/// Why a precondition fails, or null if it holds.
using Refusal = const char *;

using Choices = llvm::ArrayRef<llvm::StringLiteral>;

/// The same numbers on every machine: the standard fixes the engine's output,
/// though not that of its distributions.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  uint32_t below(uint64_t bound) { return engine() % bound; }
  bool oneIn(uint64_t count) { return below(count) == 0; }
  template <typename Range>
  auto pick(const Range &range) {
    return range[below(std::size(range))];
  }

private:
  std::mt19937_64 engine;
};

/// Reads or writes the JSON form of a transformation.
class Fields {
public:
  virtual ~Fields() = default;
  virtual void text(llvm::StringRef key, std::string &value) = 0;
  virtual void number(llvm::StringRef key, uint32_t &value) = 0;
  virtual void choice(llvm::StringRef key, std::string &value,
                      Choices choices) = 0;
};

class Transformation {
public:
  virtual ~Transformation() = default;

  /// Shows each field to `fields`.
  virtual void describe(Fields &fields) = 0;

  /// Fills the fields with a guess, which `check` may still refuse.
  virtual void choose(const Variant &variant, Random &random) = 0;

  /// The precondition. It is safe to ask with any fields, of any variant.
  virtual Refusal check(const Variant &variant) const = 0;

  /// Cannot fail where the precondition holds.
  virtual void apply(Variant &variant) const = 0;
};

struct Kind {
  llvm::StringLiteral name;
  /// How often it is chosen, compared with the others.
  unsigned weight;
  std::unique_ptr<Transformation> (*create)();
};

template <typename T>
std::unique_ptr<Transformation> create() {
  return std::make_unique<T>();
}

/// The kinds for LLVM IR.
llvm::ArrayRef<Kind> getControlFlowKinds();
llvm::ArrayRef<Kind> getDataFlowKinds();
llvm::ArrayRef<Kind> getCopyKinds();
llvm::ArrayRef<Kind> getFillKinds();
llvm::ArrayRef<Kind> getHeapKinds();

/// The kinds for programs on `coll` and `memref`.
llvm::ArrayRef<Kind> getCollectionKinds();
llvm::ArrayRef<Kind> getBufferKinds();

/// Makes each assoc with an unspecified order `ordered`, where a step could.
/// Returns false if there is none.
bool orderAssocs(Variant &variant);

} // namespace memopt::fuzz

#endif // MEMOPT_TOOLS_FUZZ_TRANSFORMATION_H
