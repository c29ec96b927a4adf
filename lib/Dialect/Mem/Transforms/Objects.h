//===- Objects.h - Rewrites that look at a whole object ---------*- C++ -*-===//
//
// Each rewrite is planned on the unchanged module, so that one analysis serves
// them all and the encoding too.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_H

#include "Remarks.h"
#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/ModRef.h"
#include "llvm/ADT/SetVector.h"

namespace memopt::mem::detail {

inline constexpr Reporter kObjectReporter{"mem-simplify-objects"};

/// On a call of `malloc` or `calloc` that is to become a stack slot: its size.
inline constexpr llvm::StringLiteral kToStackAttr = "memopt.to_stack";
/// On an indirect call that is to become direct: all that it may call.
inline constexpr llvm::StringLiteral kCalleesAttr = "memopt.callees";

/// What the plans share.
struct ObjectContext {
  const ModRefAnalysis &modRef;
  const PointsToAnalysis &pointsTo;
  const AliasQueries &queries;
  /// The ops that may change, in the order of the module.
  llvm::SetVector<mlir::Operation *> accesses;
  llvm::SmallVector<mlir::Operation *> calls;

  /// Whether it is memory of which `getAccesses` lists every access.
  bool isTracked(ObjectId object) const;
};

/// The name of the function that `op` calls directly, or nothing.
llvm::StringRef getCalleeName(mlir::Operation *op);
/// The bytes that the site of an object allocates, if that is a constant.
std::optional<uint64_t> getAllocatedSize(mlir::Operation *site,
                                         const Layout &layout);

/// Gives the uses of each load that always reads one constant that constant,
/// and returns those loads.
llvm::SetVector<mlir::Operation *>
foldConstantFields(const ObjectContext &context);

/// The writes that nothing reads, and the loads that only feed those. The loads
/// in `folded` count as gone.
llvm::SmallVector<mlir::Operation *>
findUnreadFields(const ObjectContext &context,
                 const llvm::SetVector<mlir::Operation *> &folded);

void planHeapToStack(const ObjectContext &context, mlir::ModuleOp module);
/// `calls` are those of one function that have `kToStackAttr`.
void moveToStack(llvm::ArrayRef<mlir::LLVM::CallOp> calls,
                 mlir::SymbolTable &symbols);

void planDirectCalls(const ObjectContext &context);
void makeDirect(mlir::Operation *call);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_H
