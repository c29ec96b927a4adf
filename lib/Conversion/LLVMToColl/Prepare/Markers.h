//===- Markers.h - Calls that carry facts to the plan -----------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_MARKERS_H
#define MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_MARKERS_H

#include "memopt/RuntimeLibrary/ContainerABI.h"
#include "llvm/IR/IRBuilder.h"

namespace memopt::coll::lift {

/// Marks a slot that is not on trial now, and takes what `kSeedFunction` does.
/// It is gone before the plan is made.
inline constexpr llvm::StringLiteral kSpareFunction = "memopt_std_spare";

/// Returns true if `value` is a direct call of the function `name`.
bool isCallOf(const llvm::Value *value, llvm::StringRef name);

/// These return all calls of a function.
llvm::SmallVector<llvm::CallBase *> getCallsOf(llvm::Function &function);
llvm::SmallVector<llvm::CallBase *> getCallsOf(llvm::Module &module,
                                               llvm::StringRef name);

/// Calls the function `name`, which is declared if it is not yet.
llvm::CallInst *callMarker(llvm::IRBuilder<> &code, const llvm::Twine &name,
                           llvm::ArrayRef<llvm::Value *> arguments,
                           llvm::Type *result = nullptr);

/// Marks `slot` with `kSeedFunction` or `kSpareFunction`.
void markSlot(llvm::AllocaInst *slot, llvm::StringRef function, int64_t number);
int64_t getSeedNumber(const llvm::CallBase *marker);

/// Keeps what `pointer` leads to from being lifted, because of the use `at`.
void refuse(llvm::Value *pointer, llvm::Instruction *at,
            const llvm::Twine &reason);

/// Where a container's address comes from.
struct Origin {
  /// A stack slot, a global, or a value that cannot be followed further.
  llvm::Value *object;
  /// The call that is passed the object.
  llvm::CallBase *site;
  /// The way led through a function of <memopt/collections.hpp>.
  bool isOurs;
};

/// Follows `pointer`, which `call` is passed, back through the callers. It does
/// not go on into those of a container's member.
llvm::SmallVector<Origin> findOrigins(llvm::Value *pointer,
                                      llvm::CallBase *call);

/// Returns a copy of `function` that only this module can call.
llvm::Function *copyPrivately(llvm::Function &function);

/// Gives each such copy the name of its original, if that is gone.
void restoreNames(llvm::Module &module);

} // namespace memopt::coll::lift

#endif // MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_MARKERS_H
