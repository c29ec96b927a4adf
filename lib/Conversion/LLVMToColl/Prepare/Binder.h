//===- Binder.h - Call the models for containers on trial -------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_BINDER_H
#define MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_BINDER_H

#include "memopt/Containers/ModuleSummary.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/ValueHandle.h"

#include <map>

namespace memopt::coll::lift {

/// A slot is one seed in its own function, and another in the copies that the
/// binder makes of that. The markers and the plan know a seed by one number.
struct Seed {
  size_t slot;
  bool isInCopy;

  static Seed fromNumber(int64_t number) {
    return {size_t(number / 2), number % 2 != 0};
  }
  int64_t getNumber() const { return int64_t(2 * slot + isInCopy); }
};

/// Replaces the members that are called on a seeded slot, or on the containers
/// in its elements, with their value thunks.
class Binder {
public:
  /// `isOnTrial` says which of the marked slots are seeds from the start, and
  /// `isRefused` which never become one.
  Binder(llvm::Module &module, const containers::Summary &summary, bool mayStop,
         llvm::function_ref<bool(int64_t)> isOnTrial,
         llvm::function_ref<bool(int64_t)> isRefused);

  /// Binds the calls that the seeds now reach through SSA values and arguments.
  /// Returns the functions that it has changed.
  llvm::SetVector<llvm::Function *> run();

  /// Removes the markers that the plan does not know.
  void finish();

private:
  using Pointers = llvm::SetVector<llvm::Value *>;

  void chooseSeeds(llvm::ArrayRef<llvm::CallBase *> markers);
  bool seedOrigins(llvm::Value *pointer, llvm::CallBase &call);
  void refuseOnce(llvm::CallBase &call, llvm::Value *pointer,
                  const llvm::Twine &reason);
  bool bindMember(llvm::CallBase &call, const Pointers &bound);
  bool bindCallee(llvm::CallBase &call, const Pointers &bound);
  bool bind(llvm::Function &function);

  llvm::Module &module;
  const containers::Summary &summary;
  bool mayStop;
  llvm::function_ref<bool(int64_t)> isOnTrial, isRefused;
  /// The functions that may call a member, and one that allocates.
  llvm::SetVector<llvm::Function *> reaching, allocating;
  llvm::SetVector<llvm::Function *> pending;
  /// By the name of the function and the value of `kBoundAttribute`.
  std::map<std::pair<std::string, std::string>, llvm::WeakVH> copies;
};

} // namespace memopt::coll::lift

#endif // MEMOPT_LIB_CONVERSION_LLVMTOCOLL_PREPARE_BINDER_H
