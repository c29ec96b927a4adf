//===- Records.h - How the fields of a collection are used ------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_RECORDS_H
#define MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_RECORDS_H

#include "memopt/Dialect/Coll/Transforms/LayoutEditor.h"
#include "memopt/Dialect/Coll/Transforms/LayoutRemarks.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/SmallBitVector.h"

namespace memopt::coll {

using Fields = llvm::SmallBitVector;

/// The element that a fold or update gives its region, and the versions of it
/// that the region makes.
struct LoopElement {
  LoopElement(const LayoutAnalysis &layouts, PathOpInterface loop);

  llvm::SetVector<mlir::Value> versions;
  /// The ops whose paths lead into a version.
  llvm::SmallVector<PathOpInterface> accesses;
  /// Whether the versions are used only field by field. If not, all fields
  /// count as used, and in an update as written.
  bool isClosed = true;
  Fields used, written;
};

/// The ops that work on one element together.
struct RecordAccess {
  /// Returns how often any of `fields` is accessed.
  double getWeight(const Fields &fields) const;

  double weight = 0;
  llvm::SmallVector<double> fieldWeights;
  Fields written;
  bool isSequential = false;
};

/// A seq or assoc of tuples whose layout may change.
struct Records {
  unsigned getNumFields() const { return part->getElement()->children.size(); }
  uint64_t getBytes(const Fields &fields) const;
  /// Returns the tuple of some of the fields.
  TupleType select(const Fields &fields) const;

  Part *part = nullptr;
  llvm::SmallVector<RecordAccess> accesses;
  llvm::DenseMap<mlir::Operation *, LoopElement> loops;
  /// How often storage is allocated, and how often elements come and go.
  double allocations = 0, resizes = 0;
  /// The fields that are to be stored together.
  llvm::SmallVector<Fields> groups;
};

/// A way to store groups of fields apart. The collection becomes a tuple.
class Regrouping {
public:
  explicit Regrouping(bool force) : force(force) {}
  virtual ~Regrouping() = default;

  /// Returns whether it regrouped anything.
  bool run(LayoutEditor &editor, const PartReporter &report) const;

protected:
  /// A new layout must cost at most this share of the old one.
  static constexpr double kWorthwhile = 0.75;

  /// Returns the cost, in bytes streamed, of a random access to an element.
  static double getMissCost(double bytes) { return 32 + bytes / 2; }

  /// Whether to regroup although it does not pay.
  bool force;

private:
  virtual bool appliesTo(mlir::Type collection) const = 0;
  /// Sets the groups, or else returns false with a remark.
  virtual bool choose(Records &records, const PartReporter &report) const = 0;
  virtual std::string describe(const Records &records) const = 0;
  virtual mlir::Type getType(const Records &records, mlir::Type old) const = 0;
  /// Runs after retyping. No op reads or stores a whole element by then.
  virtual void rewrite(const Records &records) const = 0;

  llvm::SmallVector<Records, 0> plan(LayoutEditor &editor,
                                     const PartReporter &report) const;
};

/// The state for rewriting one op that visits a regrouped collection.
struct VisitRewriter : mlir::ImplicitLocOpBuilder {
  VisitRewriter(const Records &records, Part::Visit visit)
      : ImplicitLocOpBuilder(visit.op.getLoc(), visit.op), records(records),
        op(visit.op), prefix(op.getPath()),
        rest(prefix.begin() + visit.depth, prefix.end()) {
    prefix.truncate(visit.depth);
  }

  const Records &records;
  PathOpInterface op;
  /// The steps that lead to the collection, and those that enter it.
  Path prefix, rest;
};

/// Makes `access` fit a tuple that has only `fields`.
void renumberFirstStep(PathOpInterface access, const Fields &fields);

/// Returns the number that `field` has among `fields`.
int64_t getRankIn(const Fields &fields, int64_t field);

/// Returns "0, 2, 3" or the like.
std::string listFields(const Fields &fields);

inline Step fieldStep(int64_t number) { return {number, {}}; }

/// Returns the paths, one after the other.
Path join(PathRef first, PathRef second, PathRef third = {});

/// Replaces a `get` whose result is no collection any more with a `read`.
void turnIntoRead(GetOp get);

} // namespace memopt::coll

#endif // MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_RECORDS_H
