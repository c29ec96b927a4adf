//===- MemoryAccesses.h - The reads and writes of a function's ops -*- C++
//-*-===//

#ifndef MEMOPT_LIB_ANALYSIS_DEPENDENCE_MEMORYACCESSES_H
#define MEMOPT_LIB_ANALYSIS_DEPENDENCE_MEMORYACCESSES_H

#include "memopt/Analysis/AliasQueries.h"
#include "memopt/Analysis/ControlFlow/Phis.h"
#include "memopt/Analysis/Loops.h"
#include "memopt/Utils/Constants.h"
#include "memopt/Utils/Speculation.h"

namespace memopt::loops {

/// What is known of the module.
class Program {
public:
  Program(const AliasQueries &queries, const ModRefAnalysis *modRef)
      : queries(queries), modRef(modRef) {}

  const AliasQueries &queries;
  const ModRefAnalysis *modRef;
  /// What the callers of a function can see of it: each base is an argument or
  /// a global, and each variable an argument. Nothing, if that is not known.
  llvm::DenseMap<mlir::Operation *, std::optional<Footprint>> callees;

  /// The function whose footprint stands for that of the call `op`, or null.
  mlir::LLVM::LLVMFuncOp getTransparentCallee(mlir::Operation *op) const;
};

/// One read or one write. An op may have several.
struct MemoryAccess {
  mlir::Operation *op;
  bool writes;
  /// Null without mod/ref sets.
  const ObjectSet *objects = nullptr;
  /// If both are null, it may touch any byte of its objects.
  mlir::Value pointer;
  mlir::LLVM::GlobalOp global;
  /// The bytes from there on, by at most one of these.
  std::optional<uint64_t> size;
  mlir::Value length;
  std::optional<ByteRange> inCallee;
  /// Its tags, and the base of all its addresses in every iteration. For a
  /// buffer, the box that it touches.
  Access root;
};

bool isPlainLoad(mlir::Operation *op);
bool isPlainStore(mlir::Operation *op);
/// Whether it only starts or ends the life of a stack slot.
bool isFrameOp(mlir::Operation *op);
/// Whether its results depend on its operands alone, and it does nothing else.
bool isArithmetic(mlir::Operation *op);
bool isObservable(mlir::Operation *op, const Program &program);

class MemoryAccesses {
public:
  explicit MemoryAccesses(const Program &program) : program(program) {}

  /// The result stays valid as long as this object does.
  llvm::ArrayRef<MemoryAccess> get(mlir::Operation *op);
  llvm::SmallVector<const MemoryAccess *>
  get(llvm::ArrayRef<mlir::Operation *> ops);

  /// Whether they may share a byte in any two executions, going by their
  /// objects and types and not by their offsets.
  bool mayAlias(const MemoryAccess &first, const MemoryAccess &second) const;

private:
  std::vector<MemoryAccess> describe(mlir::Operation *op) const;
  bool describeBuffers(mlir::Operation *op,
                       std::vector<MemoryAccess> &found) const;
  bool describeDirectly(mlir::Operation *op,
                        std::vector<MemoryAccess> &found) const;
  bool describeCallee(mlir::Operation *call,
                      std::vector<MemoryAccess> &found) const;

  const Program &program;
  llvm::DenseMap<mlir::Operation *, std::vector<MemoryAccess>> cache;
};

} // namespace memopt::loops

#endif // MEMOPT_LIB_ANALYSIS_DEPENDENCE_MEMORYACCESSES_H
