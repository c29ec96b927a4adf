//===- Allocations.h - Where a heap object is made and freed ----*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_ALLOCATIONS_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_ALLOCATIONS_H

#include "CallCopies.h"
#include "Objects.h"
#include "memopt/Analysis/ControlFlow/LoopInfo.h"

namespace memopt::mem::detail {

/// A call that makes a new object of `malloc`, `calloc` or `new`, and returns
/// or stores it. The function of the call is the object's *owner*.
struct Allocation {
  /// It leads to the allocator's own call, through any wrappers.
  CallPath path;
  const memopt::detail::LibraryModel *model;
  ObjectSet objects = {};
  /// Otherwise `getPointer` is not its address.
  bool isReturned = true;

  mlir::Operation *getCall() const { return path.getFirst(); }
  mlir::Value getPointer() const { return getCall()->getResult(0); }
  bool isOperatorNew() const {
    return model->traits & memopt::detail::LibraryModel::Replaceable;
  }
  /// The sizes that it may ask for.
  Offsets getSizes() const;
};

/// Answers for the allocations of one module.
class AllocationFinder {
public:
  explicit AllocationFinder(const ObjectContext &context)
      : context(context), symbols(context.pointsTo.getSymbols()) {}

  /// The object that `call` returns, and those that its callee may store.
  llvm::SmallVector<Allocation, 1> findAll(mlir::Operation *call);

  /// Says that `function` is going to change, so no path may lead through it.
  void exclude(mlir::Operation *function) { copyable[function] = false; }

  /// Why something other than its owner may have the object in the end, or
  /// nothing.
  std::string findOtherOwner(const Allocation &allocation) const;
  /// Adds each free that may get the object while its owner runs. Returns why
  /// they cannot all be changed, or nothing.
  std::string findAllFrees(const Allocation &allocation,
                           llvm::SmallVectorImpl<CallPath> &frees);
  /// The frees that get `pointer` itself, directly or as a parameter.
  llvm::SmallVector<CallPath> findFreesOf(mlir::Value pointer,
                                          unsigned depth = 0);
  /// Whether `call` may run again before the object that it returned is freed.
  bool mayOverlapItself(mlir::Operation *call, const FlowGraph &graph);

  /// Whether `buildIsStock` and `bypassCall` can be used on it and on `frees`.
  bool canBypass(const Allocation &allocation,
                 llvm::ArrayRef<CallPath> frees) const;

private:
  std::optional<Allocation> find(mlir::Operation *call, unsigned depth = 0);
  mlir::LLVM::LLVMFuncOp findCopyableCallee(mlir::Operation *call);
  std::optional<Allocation> findReturned(mlir::LLVM::LLVMFuncOp wrapper,
                                         unsigned depth);
  bool isSureToFree(mlir::Operation *op, mlir::Value pointer, unsigned depth);
  bool mayMissFree(mlir::Value pointer, FlowNode *from,
                   llvm::function_ref<bool(FlowEdge)> isTooLate,
                   unsigned depth);
  bool mayFree(mlir::Operation *call, const ObjectSet &objects,
               llvm::DenseSet<mlir::Operation *> &seen) const;
  std::string addFrees(mlir::Operation *function, const Allocation &allocation,
                       CallPath &path, llvm::SmallVectorImpl<CallPath> &frees);

  const ObjectContext &context;
  const memopt::detail::Symbols &symbols;
  llvm::DenseMap<mlir::Operation *, bool> copyable;
  llvm::DenseMap<mlir::Operation *, std::optional<Allocation>> returned;
};

/// The bytes that `call`, of an allocator, asks for. It saturates.
mlir::Value buildSize(mlir::OpBuilder &builder, mlir::Operation *call);

/// Whether `size` is at most `limit`.
mlir::Value buildIsAtMost(mlir::OpBuilder &builder, mlir::Value size,
                          uint64_t limit);

/// Whether all that `allocation` and `frees` call is the library's own when the
/// program runs.
mlir::Value buildIsStock(mlir::OpBuilder &builder, mlir::Location loc,
                         const Allocation &allocation,
                         llvm::ArrayRef<CallPath> frees,
                         mlir::SymbolTable &symbols);

/// Both tests. `first` may be null.
mlir::Value buildBoth(mlir::OpBuilder &builder, mlir::Value first,
                      mlir::Value second);

/// Gives `block` the contents that `call`, of an allocator, promises.
void buildInitialContents(mlir::OpBuilder &builder, mlir::Operation *call,
                          mlir::Value block);

/// Keeps LLVM from moving an access between two objects that have one address,
/// whatever their types.
void buildBarrier(mlir::OpBuilder &builder, mlir::Location loc);

/// A new slot in the frame of the function of `call`. `builder` is left after
/// it.
mlir::Value buildSlot(mlir::OpBuilder &builder, mlir::Operation *call,
                      mlir::Type type, unsigned alignment = 0);

/// An allocation that is to use a stack slot when it can.
struct StackSlot {
  Allocation allocation;
  llvm::SmallVector<CallPath> frees;
  uint64_t size;
  /// Whether the object may be too large, and whether the slot may be in use.
  bool testsSize, testsUse;
};

/// Adds the slots for `allocations`, which are in one function, and returns
/// their bytes.
uint64_t planSlots(llvm::ArrayRef<Allocation> allocations,
                   const LoopInfo &loops, bool isRecursive, uint64_t room,
                   AllocationFinder &finder, const ObjectContext &context,
                   llvm::SmallVectorImpl<StackSlot> &slots);
void moveToStack(const StackSlot &slot, bool isWholeProgram, CallCopies &copies,
                 mlir::SymbolTable &symbols,
                 llvm::SmallVectorImpl<mlir::Operation *> &erased);

/// An allocation in a loop that is to keep its block for the next iteration.
struct SpareBlock {
  Allocation allocation;
  /// The frees in the loop, and those after it.
  llvm::SmallVector<CallPath> frees, laterFrees;
  llvm::SmallSetVector<mlir::Block *, 2> exits;
};

/// `hasSlot` says that small objects of `allocation` go on the stack.
std::optional<SpareBlock> planReuse(const Allocation &allocation, bool hasSlot,
                                    const LoopInfo &loops,
                                    AllocationFinder &finder,
                                    const ObjectContext &context);
void keepSpareBlock(const SpareBlock &plan, bool isWholeProgram,
                    CallCopies &copies, mlir::SymbolTable &symbols);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_ALLOCATIONS_H
