//===- Sequence.h - Choose, save, replay and shrink steps -------*- C++ -*-===//

#ifndef MEMOPT_TOOLS_FUZZ_SEQUENCE_H
#define MEMOPT_TOOLS_FUZZ_SEQUENCE_H

#include "memopt/Tools/Fuzz/Transformation.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace memopt::fuzz {

struct Step {
  /// Unique in its sequence. The sites of what the step makes hold it.
  uint32_t id;
  const Kind *kind;
  std::shared_ptr<Transformation> transformation;
};

using Sequence = std::vector<Step>;

/// Returns null if no kind has that name.
const Kind *findKind(llvm::StringRef name);

/// The kinds for one sort of program; unless `only` is empty, those in it.
llvm::SmallVector<const Kind *> getKindsFor(bool isColl,
                                            llvm::ArrayRef<const Kind *> only);

/// Reads the JSON form, from any bytes.
llvm::Expected<Sequence> readSequence(llvm::StringRef text);

std::string writeSequence(const Sequence &sequence);

/// Applies at most `limit` steps that follow from `seed`, and returns them.
/// They are of the kinds in `only`, unless that is empty.
Sequence applyRandomSteps(Variant &variant, uint64_t seed, unsigned limit,
                          llvm::ArrayRef<const Kind *> only);

/// Applies the steps whose preconditions hold, and returns them.
Sequence
applySteps(Variant &variant, const Sequence &sequence,
           llvm::function_ref<void(const Step &, Refusal)> onSkip = nullptr);

/// Returns a part of `sequence` that still `fails`, but not without any one of
/// its steps.
Sequence shrink(Sequence sequence,
                llvm::function_ref<bool(const Sequence &)> fails);

} // namespace memopt::fuzz

#endif // MEMOPT_TOOLS_FUZZ_SEQUENCE_H
