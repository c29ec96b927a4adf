//===- Symbols.h - The names that declarations have in LLVM IR --*- C++ -*-===//

#ifndef MEMOPT_LIB_FRONTEND_SYMBOLS_H
#define MEMOPT_LIB_FRONTEND_SYMBOLS_H

#include "clang/AST/Mangle.h"

namespace memopt::frontend {

class Symbols {
public:
  explicit Symbols(clang::ASTContext &context)
      : mangler(context.createMangleContext()) {}

  /// A constructor or a destructor has several.
  std::vector<std::string> get(const clang::ValueDecl *decl);
  std::string getVTable(const clang::CXXRecordDecl *record);
  std::string getTypeName(clang::QualType type);

private:
  std::unique_ptr<clang::MangleContext> mangler;
};

} // namespace memopt::frontend

#endif // MEMOPT_LIB_FRONTEND_SYMBOLS_H
