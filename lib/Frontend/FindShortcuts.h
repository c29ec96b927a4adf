//===- FindShortcuts.h - Match library functions with shortcuts -*- C++ -*-===//

#ifndef MEMOPT_LIB_FRONTEND_FINDSHORTCUTS_H
#define MEMOPT_LIB_FRONTEND_FINDSHORTCUTS_H

#include "Models.h"

namespace memopt::frontend {

/// A function of the library that the file uses, and the function of the models
/// that can be called in its place on any objects.
struct Shortcut {
  const clang::FunctionDecl *original;
  clang::FunctionDecl *thunk;
  /// That is how to find an original whose symbol we cannot know.
  bool callsOriginal = false;
  /// What must have no effects, or null.
  clang::FunctionDecl *probe = nullptr;
};

/// The next `Models::instantiate` gives the thunks their bodies.
llvm::SmallVector<Shortcut> findShortcuts(clang::ASTContext &context,
                                          Models &models);

} // namespace memopt::frontend

#endif // MEMOPT_LIB_FRONTEND_FINDSHORTCUTS_H
