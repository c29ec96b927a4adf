//===- ImportedAttrs.h - What the import tells the passes -------*- C++ -*-===//
//
// Discardable attributes for what the LLVM dialect cannot say. The import sets
// them, and the analyses and passes are sound only if they heed them.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_UTILS_IMPORTEDATTRS_H
#define MEMOPT_UTILS_IMPORTEDATTRS_H

#include "llvm/ADT/StringRef.h"

namespace memopt::detail {

/// What LLVM's metadata says of a load's value, such as `!range`. It holds only
/// where the load is, and only for the uses that it had.
inline constexpr llvm::StringLiteral kValueFactsAttr = "memopt.value_facts";
/// All else that an op lacks of its instruction, such as metadata and the
/// attributes of a call. It is always right to drop it from an intrinsic.
inline constexpr llvm::StringLiteral kCarriedAttr = "memopt.carried";
/// On a call that has the LLVM attribute of that name.
inline constexpr llvm::StringLiteral kBuiltinAttr = "memopt.builtin";
inline constexpr llvm::StringLiteral kNoBuiltinAttr = "memopt.nobuiltin";
inline constexpr llvm::StringLiteral kReturnsTwiceAttr = "memopt.returns_twice";
/// On a call that has an argument with the LLVM attribute of that name.
inline constexpr llvm::StringLiteral kDeadOnReturnAttr =
    "memopt.dead_on_return";
/// On a declaration that stands for a definition that could not be imported.
inline constexpr llvm::StringLiteral kSetAsideAttr = "memopt.set_aside";
/// A `passthrough` entry of a new function, with the name of the one that it
/// was copied from. The export gives it a copy of that one's debug info.
inline constexpr llvm::StringLiteral kCopyOfAttr = "memopt-copy-of";

} // namespace memopt::detail

#endif // MEMOPT_UTILS_IMPORTEDATTRS_H
