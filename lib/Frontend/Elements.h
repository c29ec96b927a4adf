//===- Elements.h - What keys and elements do -------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_FRONTEND_ELEMENTS_H
#define MEMOPT_LIB_FRONTEND_ELEMENTS_H

#include "clang/AST/DeclCXX.h"

namespace memopt::frontend {

/// Returns true if `holds` is for each direct base and field of `record`.
bool allSubobjects(const clang::CXXRecordDecl *record,
                   llvm::function_ref<bool(clang::QualType)> holds);

/// Returns true if no program can tell when a `type` is destroyed, apart from
/// the memory that is freed. The next is the same for copying one.
bool destroysQuietly(clang::QualType type);
bool copiesQuietly(clang::QualType type);

/// Returns true if copying, moving and assigning a `type` copy its bytes, and
/// destroying it does nothing.
bool isPlain(clang::QualType type);

/// Returns true if no program can tell whether the library's `algorithm` swaps
/// two objects of `type`, or three moves do.
bool swapsQuietly(clang::QualType type, const clang::FunctionDecl *algorithm);

/// Returns true if a value-initialized `type` is all zeros.
bool startsAsZero(clang::QualType type);

/// Returns true for a class whose objects are all alike, and are made and
/// copied without running code.
bool isStateless(clang::QualType type);

/// Returns true if a `type` may point to memory that it does not own.
bool holdsPointer(clang::QualType type);

/// Up to 8 bytes of a key, or a string in it.
struct KeyPart {
  uint64_t offset, length;
  /// Null for bytes.
  clang::QualType text;
};

/// If `compare` takes two keys for equivalent exactly if some of their parts
/// are equal, returns those. It must be an instantiated call of the library's
/// `equal_to`, `less` or `greater`. The result is empty otherwise.
llvm::SmallVector<KeyPart> findKeyParts(clang::QualType key,
                                        const clang::FunctionDecl *compare);

/// Returns true if the body of `function` names a global that may change.
bool namesGlobal(const clang::FunctionDecl *function);

/// Returns the program's own functions that `function` may call, directly or
/// through others.
llvm::SmallVector<const clang::FunctionDecl *>
findOwnCallees(const clang::FunctionDecl *function);

} // namespace memopt::frontend

#endif // MEMOPT_LIB_FRONTEND_ELEMENTS_H
