//===- MemberCalls.h - Recognize the calls of members -----------*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_LLVMTOCOLL_ANALYSIS_MEMBERCALLS_H
#define MEMOPT_CONVERSION_LLVMTOCOLL_ANALYSIS_MEMBERCALLS_H

#include "memopt/RuntimeLibrary/ContainerABI.h"
#include "memopt/Utils/TypeLayout.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace memopt::coll::lift {

/// A `memopt_type`.
struct ContainerType {
  bool isTable, hasFloatKey, isStandard, isQueue, mustLift;
  /// The bytes of the container itself.
  int64_t size;
  int64_t entrySize, keySize, valueOffset, valueSize;
  const ContainerType *nested;

  /// Returns the type of the container that is `depth` levels inside.
  const ContainerType *at(size_t depth) const {
    return depth ? nested->at(depth - 1) : this;
  }
};

/// A call of a member.
struct Access {
  const Member *member = nullptr;
  const ContainerType *type = nullptr;
  mlir::ValueRange operands;

  explicit operator bool() const { return member; }
  mlir::Value getContainer() const { return operands[0]; }
  mlir::Value getArgument(unsigned number) const {
    return operands[2 + number];
  }
};

/// What all steps of lifting ask of a module.
class Program {
public:
  explicit Program(mlir::ModuleOp module);

  /// The result is false unless `op` calls a member with a known type.
  Access getAccess(mlir::Operation *op);

  /// The function that a call or invoke names with its own type, or null.
  mlir::LLVM::LLVMFuncOp getCallee(mlir::Operation *op);

  /// Returns true if `op` is a call, and no invoke, that may unwind.
  bool mayUnwind(mlir::Operation *op);

  /// The functions with a body, but for those of the headers.
  llvm::SmallVector<mlir::LLVM::LLVMFuncOp> getFunctions();

  /// One of the types that the module names, or null.
  const ContainerType *getAnyType();

  mlir::ModuleOp module;
  mlir::SymbolTable symbols;
  Layout layout;
  bool mayBeSharedLibrary;
  /// `-fcoll-require-lift` promises that indices stay within their arrays, and
  /// that no removed element is read.
  bool mustLift = false;

private:
  const ContainerType *readType(mlir::Value address, unsigned depth);

  llvm::DenseMap<mlir::Operation *, std::unique_ptr<ContainerType>> types;
};

/// The name of the function that `op` calls directly, or the empty string.
llvm::StringRef getCalleeName(mlir::Operation *op);

/// The arguments of a call or an invoke.
mlir::ValueRange getArguments(mlir::Operation *call);

/// What a `getelementptr` adds to its base.
struct Displacement {
  struct Term {
    mlir::Value index;
    int64_t stride;
  };

  int64_t constant = 0;
  /// The first index, unless it is constant.
  std::optional<Term> unbounded;
  /// Indices into arrays, which add at most `reach` bytes together.
  llvm::SmallVector<Term, 2> bounded;
  int64_t reach = 0;
  /// Nothing shows that they do. LLVM lets an index run past its array.
  bool mayOverrun = false;
};
std::optional<Displacement> getDisplacement(mlir::LLVM::GEPOp op,
                                            const Layout &layout);

/// Returns true for a cast between a pointer and a 64-bit integer. The ABI
/// passes some closures so.
bool isAddressCast(mlir::Operation *op);

/// Calls `visit` on what each edge, a select or such a cast gives to `value`.
/// Returns false if `value` comes from elsewhere.
bool forEachSource(mlir::Value value,
                   llvm::function_ref<void(mlir::Value)> visit);

} // namespace memopt::coll::lift

#endif // MEMOPT_CONVERSION_LLVMTOCOLL_ANALYSIS_MEMBERCALLS_H
