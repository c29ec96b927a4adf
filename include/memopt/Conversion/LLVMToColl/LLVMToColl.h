//===- LLVMToColl.h - From the LLVM dialect to coll -------------*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_LLVMTOCOLL_LLVMTOCOLL_H
#define MEMOPT_CONVERSION_LLVMTOCOLL_LLVMTOCOLL_H

#include "memopt/Containers/Reports.h"
#include "mlir/IR/BuiltinOps.h"

#include <map>
#include <set>

namespace llvm {
class Module;
} // namespace llvm

namespace memopt::coll::detail {

using containers::kLiftRemarks;

/// Returns true if `module` uses the containers of <memopt/collections.h>.
bool usesContainers(const llvm::Module &module);

/// Returns true if it was compiled with `-fcoll-require-lift`.
bool requiresLifting(const llvm::Module &module);

/// Returns true if collections can be lowered for its target.
bool canLowerFor(const llvm::Module &module);

/// Inlines what would hide a container's uses, and promotes locals.
void prepareForLifting(llvm::Module &module);

/// One attempt to lift standard containers. The numbers are those that the
/// calls of `kSeedFunction` give to stack slots.
struct Trial {
  /// Whether the order of all tables may change, and else those whose may.
  bool allowsAnyOrder = false;
  std::set<int64_t> waived;
  bool mustLift = false;
  /// The functions that cannot stay as they are, since they call primitives.
  std::vector<std::string> dependents;
  /// The results: what a slot's containers became, or why they did not.
  std::map<int64_t, std::string> lifted, refused;
};

/// Replaces the containers of a prepared module with `coll` values, and says in
/// remarks which of C's it could not. That is an error if `isRequired`. With
/// `raiseLoops`, loops over them become folds. If not all standard containers
/// of `trial` can be lifted, this fails with no diagnostic.
mlir::LogicalResult liftContainers(mlir::ModuleOp module, bool isRequired,
                                   bool raiseLoops, Trial &trial);

struct TrialResults {
  /// Null if no standard container was lifted.
  std::unique_ptr<llvm::Module> module;
  std::vector<containers::LiftOutcome> outcomes;
};

/// Finds standard containers of `module` that can be lifted together. `lift`
/// gets prepared copies of the module, and says whether `liftContainers`
/// succeeded. With `mayStop`, running out of memory may stop the program even
/// where it would have caught `std::bad_alloc`.
TrialResults tryLifting(const llvm::Module &module,
                        const containers::Summary &summary, bool mayStop,
                        llvm::function_ref<bool(llvm::Module &, Trial &)> lift);

/// Makes the calls that lifting left as cheap as a template's.
void finishLifting(llvm::Module &module);

} // namespace memopt::coll::detail

#endif // MEMOPT_CONVERSION_LLVMTOCOLL_LLVMTOCOLL_H
