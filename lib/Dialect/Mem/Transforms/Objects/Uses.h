//===- Uses.h - All uses of one address -------------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_USES_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_USES_H

#include "Objects.h"

namespace memopt::mem::detail {

/// The uses of a pointer or a buffer, through all that is derived from it, if
/// no op can tell where it points. A function *borrows* an argument if that
/// holds for its parameter, and it does not free it.
struct AddressUses {
  /// These are absent if the address may be kept, or compared with another.
  ///
  /// For a buffer that goes to no call.
  static std::optional<AddressUses> findDirect(mlir::Value buffer);
  /// For a buffer that may go to any call that returns no buffer, or to a
  /// `linalg` op that holds a call. Those may keep it.
  static std::optional<AddressUses> findWithCalls(mlir::Value buffer);
  /// For a pointer or a buffer that may go to callees that borrow it.
  static std::optional<AddressUses>
  findWithBorrowers(mlir::Value address,
                    const memopt::detail::Symbols &symbols);

  /// Drops what the uses promise because of the object that they have had, so
  /// that they are right for one of any type with that `alignment`. The ops
  /// that go are added to `erased`, for the caller to destroy.
  void forgetObject(uint64_t alignment, const Layout &layout,
                    llvm::SmallVectorImpl<mlir::Operation *> &erased) const;

  mlir::Value address;
  /// The ops of its function that read or write it, and those that write it.
  llvm::SmallSetVector<mlir::Operation *, 8> accesses = {}, writers = {};
  /// The other ops there that take it: views, GEPs, branches and so on. Each
  /// comes after the op that defines its address.
  llvm::SmallSetVector<mlir::Operation *, 8> others = {};
  /// The ops that free it, or that start or end its life.
  llvm::SmallSetVector<mlir::Operation *, 2> markers = {};
  llvm::SmallVector<mlir::OpOperand *, 0> debugUses = {};
  /// The block arguments that may receive it.
  llvm::SmallVector<mlir::BlockArgument, 0> phis = {};

  /// Each operand that is accessed or lent, in callees too.
  llvm::SmallVector<mlir::OpOperand *> operands = {};
  llvm::SmallSetVector<mlir::BlockArgument, 2> parameters = {};
  /// The alignment that `byval` arguments need.
  uint64_t neededAlignment = 1;
};

/// Whether `view` is one that promises nothing, and names the same elements of
/// any buffer of its source's type.
bool keepsElements(mlir::Operation *view);

/// The `align` attribute of an argument of a call or an intrinsic, or 1.
uint64_t getArgumentAlignment(mlir::Operation *call, unsigned index);

/// Sets an attribute of an argument of `call`, or removes it if `value` is
/// null.
void setArgumentAttr(mlir::Operation *call, unsigned index,
                     llvm::StringRef name, mlir::Attribute value);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_OBJECTS_USES_H
