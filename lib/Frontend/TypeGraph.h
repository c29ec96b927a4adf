//===- TypeGraph.h - Which types lead to which ------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_FRONTEND_TYPEGRAPH_H
#define MEMOPT_LIB_FRONTEND_TYPEGRAPH_H

#include "Survey.h"
#include "Symbols.h"
#include "memopt/Containers/Summary.h"

namespace memopt::frontend {

/// Fills in the graph and the exits of `summary`. It leaves out what cannot
/// lead to one of `tables`, not even through the classes of another file.
void summarizeExits(clang::ASTContext &context, const Survey &survey,
                    llvm::ArrayRef<const clang::CXXRecordDecl *> tables,
                    Symbols &symbols, containers::Summary &summary);

} // namespace memopt::frontend

#endif // MEMOPT_LIB_FRONTEND_TYPEGRAPH_H
