//===- Symbols.cpp - The names that declarations have in LLVM IR ----------===//

#include "Symbols.h"

#include "clang/AST/GlobalDecl.h"

using namespace clang;

namespace memopt::frontend {

std::vector<std::string> Symbols::get(const ValueDecl *decl) {
  if (!mangler->shouldMangleDeclName(decl))
    return {decl->getNameAsString()};
  SmallVector<GlobalDecl, 3> variants;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(decl)) {
    variants = {{constructor, Ctor_Complete}, {constructor, Ctor_Base}};
  } else if (const auto *destructor = dyn_cast<CXXDestructorDecl>(decl)) {
    variants = {{destructor, Dtor_Complete}, {destructor, Dtor_Base}};
    if (destructor->isVirtual())
      variants.emplace_back(destructor, Dtor_Deleting);
  } else if (const auto *function = dyn_cast<FunctionDecl>(decl)) {
    variants = {function};
  } else {
    variants = {cast<VarDecl>(decl)};
  }
  std::vector<std::string> names;
  for (GlobalDecl variant : variants) {
    llvm::raw_string_ostream stream(names.emplace_back());
    mangler->mangleName(variant, stream);
  }
  return names;
}

std::string Symbols::getVTable(const CXXRecordDecl *record) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  mangler->mangleCXXVTable(record, stream);
  return name;
}

std::string Symbols::getTypeName(QualType type) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  mangler->mangleCanonicalTypeName(type, stream);
  return name;
}

} // namespace memopt::frontend
