//===- LayoutAnalysis.h - Which values meet, and so share a layout -*- C++
//-*-===//

#ifndef MEMOPT_DIALECT_COLL_ANALYSIS_LAYOUTANALYSIS_H
#define MEMOPT_DIALECT_COLL_ANALYSIS_LAYOUTANALYSIS_H

#include "memopt/Dialect/Coll/Analysis/Calls.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

#include <deque>

namespace memopt::coll {

/// Returns true for a seq, an assoc, a tuple, an array, a ref and an opaque
/// type.
bool isCollType(mlir::Type type);

/// Returns true if `op` makes an empty collection, a null ref or their like.
bool isZero(mlir::Operation *op);

/// Returns true if `op` depends on the exact type that its path leads to, as a
/// sort does. That part is pinned, and the parts round it are not.
bool pinsItsTarget(mlir::Operation *op);

/// Returns true if `function` has a value of a coll type.
bool usesCollections(mlir::FunctionOpInterface function);

/// Returns the nearest op round `op` that is not known control flow.
mlir::Operation *getScope(mlir::Operation *op);

/// Returns the bits of a constant. An undefined value counts as 0.
std::optional<uint64_t> getConstantKey(mlir::Value value);

/// Returns true if the keys of `assoc` are integers of at most 64 bits.
bool hasWordKeys(mlir::Type assoc);

mlir::Type withImplementation(mlir::Type assoc, llvm::StringRef name);

/// Returns the implementation that is indexed by the keys of `assoc`.
inline llvm::StringRef getIndexing(mlir::Type assoc) {
  return mlir::isa<mlir::NoneType>(getElementType(assoc)) ? "bitset" : "dense";
}

/// Returns about how many bytes a value of `type` takes inline.
uint64_t estimateBytes(mlir::Type type);

/// A class of values, or of parts of values, that must keep one type. One with
/// a scalar type is called a slot.
struct Part {
  /// An op whose path has led to this part after `depth` steps.
  struct Visit {
    PathOpInterface op;
    unsigned depth;

    /// Returns the number of steps that follow.
    size_t getRest() const {
      return PathOpInterface(op).getSteps().size() - depth;
    }
  };

  /// The elements of a container, or the object of a ref.
  Part *getElement() const { return children[0]; }
  Part *getKey() const { return children[1]; }
  /// Returns this part and all that hold it.
  llvm::SetVector<Part *> getHolders();
  /// Returns an op at which to report on this part.
  mlir::Operation *getSite() const;

  /// The type when the analysis ran.
  mlir::Type type;
  llvm::SmallVector<Part *, 2> children, parents;
  /// An op that needs the type to stay as it is, or null.
  mlir::Operation *pinnedBy = nullptr;
  /// Whether a container or an object may hold this part, at any depth.
  bool isInContainer = false, isInObject = false;

  llvm::SmallVector<mlir::Value> values;
  llvm::SmallVector<Visit> visits;
  /// For a slot: the scalars that come out of it, and those that go in. A key
  /// goes in when it is inserted, and is otherwise only looked up.
  llvm::SmallVector<mlir::Value> loads;
  llvm::SmallVector<mlir::OpOperand *> stores, lookups;
};

/// Phis that are joined by their operands, with selects and the arguments and
/// results of calls counted as phis. In `br ^b(%x)`, `br ^b(%y)`, `^b(%z)`, the
/// inputs are the two operands, and
/// `%z` is the output. Nothing else defines an output.
struct PhiWeb {
  llvm::SmallVector<mlir::OpOperand *, 2> inputs;
  llvm::SmallVector<mlir::Value, 1> outputs;
  /// The function whose signature it crosses, or null.
  mlir::Operation *function = nullptr;
};

/// Unifies the values of a module that meet, with all their parts. An op of
/// unknown meaning pins all that it takes, yields or encloses.
///
/// It is an MLIR analysis. All the uses of one `coll.new` share a part, so a
/// pass that changes layouts asks for it through `LayoutEditor`, which first
/// gives each use an op of its own.
class LayoutAnalysis {
public:
  /// A string can also count as a scalar, so that slots hold whole strings.
  enum class Strings { AreSeqs, AreScalars };

  explicit LayoutAnalysis(mlir::ModuleOp module)
      : LayoutAnalysis(module, Strings::AreSeqs) {}
  LayoutAnalysis(mlir::ModuleOp module, Strings strings);

  const Calls &getCalls() const { return calls; }
  /// Returns the functions that use collections.
  llvm::ArrayRef<mlir::FunctionOpInterface> getFunctions() const {
    return functions;
  }
  llvm::ArrayRef<Part *> getParts() const { return parts; }

  /// Returns null unless `value` has a coll type.
  Part *getPart(mlir::Value value) const { return partOf.lookup(value); }
  /// Returns the part before each step of the path, and then its target.
  llvm::SmallVector<Part *> trace(PathOpInterface op) const;

  const std::deque<PhiWeb> &getPhiWebs() const { return webs; }
  const PhiWeb *getPhiWeb(mlir::Value output) const {
    return webOf.lookup(output.getAsOpaquePointer());
  }
  const PhiWeb *getPhiWeb(mlir::OpOperand *input) const {
    return webOf.lookup(input);
  }
  /// Returns the slot that `load` comes out of, or null.
  Part *getSlot(mlir::Value load) const { return slotOf.lookup(load); }

  /// Each value of a coll type, with its part.
  const llvm::MapVector<mlir::Value, Part *> &getValues() const {
    return partOf;
  }
  /// The functions whose signatures may change.
  llvm::ArrayRef<mlir::Operation *> getOpenFunctions() const {
    return open.getArrayRef();
  }

private:
  class Builder;

  Calls calls;
  llvm::SmallVector<mlir::FunctionOpInterface> functions;
  llvm::SetVector<mlir::Operation *> open;
  std::deque<Part> storage;
  llvm::SmallVector<Part *> parts;
  llvm::MapVector<mlir::Value, Part *> partOf;
  llvm::DenseMap<mlir::Value, Part *> slotOf;
  std::deque<PhiWeb> webs;
  llvm::DenseMap<const void *, PhiWeb *> webOf;
};

} // namespace memopt::coll

#endif // MEMOPT_DIALECT_COLL_ANALYSIS_LAYOUTANALYSIS_H
