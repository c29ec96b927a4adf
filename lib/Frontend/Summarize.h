//===- Summarize.h - Describe the containers of a file ----------*- C++ -*-===//

#ifndef MEMOPT_LIB_FRONTEND_SUMMARIZE_H
#define MEMOPT_LIB_FRONTEND_SUMMARIZE_H

#include "memopt/Containers/Summary.h"
#include "clang/Sema/Sema.h"

namespace memopt::frontend {

/// Completes `summary`, whose flags and obstacle are set, for a file that has
/// been parsed. Returns the functions of the models that it names, which must
/// be emitted.
llvm::SmallVector<clang::FunctionDecl *>
summarize(clang::Sema &sema, containers::Summary &summary, bool showsErrors);

} // namespace memopt::frontend

#endif // MEMOPT_LIB_FRONTEND_SUMMARIZE_H
