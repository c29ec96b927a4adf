//===- PointsTo.h - What each value may point to ----------------*- C++ -*-===//
//
// Inclusion-based, interprocedural, and sound for a module that is only a part
// of its program. docs/analysis.md says what it assumes.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_POINTSTO_H
#define MEMOPT_ANALYSIS_POINTSTO_H

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Support/Offsets.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/SparseBitVector.h"

#include <memory>

namespace memopt {
class Layout;
namespace detail {
class Symbols;
struct PointsToSets;
} // namespace detail

using ObjectId = unsigned;
/// The sets that the analyses hand out may be iterated from several threads,
/// but `test` moves a cursor inside them.
using ObjectSet = llvm::SparseBitVector<>;

/// Stands for every escaped object, and for memory that the module never names.
constexpr ObjectId kAllEscaped = 0;
/// Stands for every shared object. Only mod/ref sets hold it.
constexpr ObjectId kAllShared = 1;
constexpr ObjectId kErrno = 2;

/// Whether `set` holds `kAllEscaped`. Safe on a set that threads share.
inline bool holdsAllEscaped(const ObjectSet &set) {
  return set.find_first() == static_cast<int>(kAllEscaped);
}

/// A global, a function, or all that one allocation site makes. A site in an
/// allocator wrapper has an object for each call of the wrapper.
struct Object {
  mem::ObjectKind kind;
  std::string label;
  /// The symbol, the allocating op, or the function of a `byval` copy.
  mlir::Operation *site = nullptr;
  /// Outside code may hold its address.
  bool escaped = false;
  /// It is a block that outside code may read and write by way of a replaced
  /// allocator, without handing its address to the module.
  bool exposed = false;
  /// It is a global or has escaped, or such an object leads to it.
  bool published = false;
  /// It is a global, is exposed or has escaped, or such an object leads to it.
  /// Another thread, a callback or an exit handler can reach no other object.
  bool shared = false;
};

/// Where a pointer may point, in bytes from the start of an object.
struct Place {
  ObjectId object;
  Offsets offsets;
};

struct CallTargets {
  /// Their types need not be that of the call.
  llvm::SmallVector<mlir::FunctionOpInterface> functions;
  /// The call can run nothing else.
  bool isComplete;
};

struct PointsToOptions {
  /// Outside code names nothing but `main`.
  bool wholeProgram = false;
  /// Solve again by plain iteration, and report a fatal error if that differs.
  bool crossCheck = false;
  /// The steps that the solver may take for each constraint, before it starts
  /// again with less precision.
  unsigned budget = 200;
  /// Say in remarks why each object escaped, and what a limit has coarsened.
  bool explain = false;
  /// If there are any, outside code names no other definition of the module.
  std::vector<std::string> entryPoints = {};
};

/// Describes the module as it was at construction. A value made later has an
/// empty set, which clients must take to mean "anything". A pass gets it from
/// `MemoryAnalysis`.
class PointsToAnalysis {
public:
  explicit PointsToAnalysis(mlir::ModuleOp module,
                            const PointsToOptions &options = {});
  ~PointsToAnalysis();

  llvm::ArrayRef<Object> getObjects() const { return objects; }

  /// A set that holds `kAllEscaped` need list no other escaped object. Equal
  /// sets are one object in memory.
  const ObjectSet &getPointsTo(mlir::Value value) const;
  /// The same with offsets. An object may come up more than once.
  llvm::SmallVector<Place> getPlaces(mlir::Value value) const;
  /// Those of the objects of `site` that it may make when `call` runs its
  /// function.
  ObjectSet getObjectsMadeFor(mlir::Operation *site,
                              mlir::Operation *call) const;
  CallTargets getCallTargets(mlir::Value functionPointer) const;
  /// What the pointers stored in `object` may point to.
  const ObjectSet &getContents(ObjectId object) const;
  /// What the arguments and results of `function` point to, for its callers.
  ObjectSet getInterface(mlir::FunctionOpInterface function) const;

  /// Whether an object may be in both sets.
  bool mayOverlap(const ObjectSet &first, const ObjectSet &second) const;

  /// Whether two buffers may share an element, whenever each of them is made.
  bool mayShareElements(mlir::Value first, mlir::Value second) const;
  /// Prints `escaped heap "f.0"`.
  void print(llvm::raw_ostream &stream, ObjectId object) const;
  /// Prints `{global "a", escaped heap "f.0"}`.
  void print(llvm::raw_ostream &stream, const ObjectSet &set) const;

  /// Whether a call of `function` runs the body that the module has.
  bool isExact(mlir::FunctionOpInterface function) const;
  bool isWholeProgram() const;
  const Layout &getLayout() const;

  const detail::Symbols &getSymbols() const { return *symbols; }
  const detail::PointsToSets &getSets() const { return *sets; }

private:
  friend class MemoryAnalysis;

  void markShared();

  std::unique_ptr<detail::Symbols> symbols;
  std::vector<Object> objects;
  std::unique_ptr<detail::PointsToSets> sets;
};

} // namespace memopt

#endif // MEMOPT_ANALYSIS_POINTSTO_H
