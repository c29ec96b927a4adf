//===- ModuleSummary.h - A module and its summary ---------------*- C++ -*-===//

#ifndef MEMOPT_CONTAINERS_MODULESUMMARY_H
#define MEMOPT_CONTAINERS_MODULESUMMARY_H

#include "memopt/Containers/Summary.h"
#include "llvm/IR/Module.h"

namespace memopt::containers {

/// The global that holds the summary has this in its name.
inline constexpr llvm::StringLiteral kSummaryName = "__memopt_summary";

bool hasSummary(const llvm::Module &module);

/// Takes the summary out of `module`. Each member that it lists gets an
/// attribute, for `getMember`. The thunks stay until `releaseThunks`.
std::optional<Summary> takeSummary(llvm::Module &module);

/// A function that the summary lists. `type` is null for one of <algorithm>.
struct BoundMember {
  const TypeSummary *type = nullptr;
  const MemberSummary *member = nullptr;

  explicit operator bool() const { return member; }
};
bool isMember(const llvm::Function &function);
BoundMember getMember(const llvm::Function *function, const Summary &summary);

/// Returns the place of `instruction` in the source. It may be null.
SourcePlace getPlace(const llvm::Instruction *instruction);

/// Return true for the symbols of the standard library, of the models, and of
/// <memopt/collections.hpp>.
bool isLibrarySymbol(llvm::StringRef name);
bool isModelSymbol(llvm::StringRef name);
bool isOurSymbol(llvm::StringRef name);

/// Such a program may count the library's allocations, or make some fail.
bool definesOperatorNew(const llvm::Module &module);

/// The call that stands for `++` on an iterator of a hash table, until
/// `releaseThunks`. It takes the iterator's pointer and returns the next.
inline constexpr llvm::StringLiteral kStepFunction = "memopt_std_step";

/// Gives `function` an empty entry block in the place of any body that it has.
/// A function that was only declared becomes internal.
llvm::BasicBlock *restartBody(llvm::Function &function);

/// Makes the library's iterators step through `kStepFunction`.
void redirectSteps(llvm::Module &module);

/// Drops the thunks that are not called, and the attributes.
void releaseThunks(llvm::Module &module, const Summary &summary);

} // namespace memopt::containers

#endif // MEMOPT_CONTAINERS_MODULESUMMARY_H
