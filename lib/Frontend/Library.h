//===- Library.h - Recognize the standard library ---------------*- C++ -*-===//

#ifndef MEMOPT_LIB_FRONTEND_LIBRARY_H
#define MEMOPT_LIB_FRONTEND_LIBRARY_H

#include "memopt/Containers/Summary.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

namespace memopt::frontend {

/// The name of the buffer that holds the models.
inline constexpr llvm::StringLiteral kModelsFile = "<mem-opt models>";

using containers::getLibraryHeader;

/// Returns true if the library or a model has the text of `decl`. That is false
/// for a specialization that the program wrote.
bool isLibrary(const clang::Decl *decl);

/// Returns the identifier that names `decl`, or the empty string.
llvm::StringRef getIdentifier(const clang::NamedDecl *decl);

/// Returns true if `decl` is the library's, and has one of `names`.
bool isLibrary(const clang::NamedDecl *decl,
               std::initializer_list<llvm::StringRef> names);

/// Returns the template arguments of `decl` that are types, with packs
/// expanded.
llvm::SmallVector<clang::QualType> getTypeArguments(const clang::Decl *decl);

/// Returns the facts that the name of a class gives, if it is that of a
/// container that has a model. The class may be another library's.
std::optional<unsigned> getContainerKind(const clang::CXXRecordDecl *record);

/// Returns the standard container that `type` is, or that it derives from if it
/// is one of <memopt/collections.hpp>. Otherwise returns null.
const clang::CXXRecordDecl *getContainer(clang::QualType type);

/// Returns true for the library's `std::string` in its current ABI.
bool isPlainString(const clang::CXXRecordDecl *record);

/// Returns the first `DeclT` called `name` in `within`. Either may be null.
template <typename DeclT>
DeclT *findMember(const clang::DeclContext *within, llvm::StringRef name) {
  if (!within)
    return nullptr;
  return within->lookup(&within->getParentASTContext().Idents.get(name))
      .find_first<DeclT>();
}

/// Returns the namespace with the nested names of `path`, or null.
clang::DeclContext *findNamespace(const clang::ASTContext &context,
                                  std::initializer_list<llvm::StringRef> path);

/// Returns the type that `within` has as a member called `name`, or null.
clang::QualType getMemberType(const clang::DeclContext *within,
                              llvm::StringRef name);

/// These return the functions that the file uses, with the specializations of
/// templates.
llvm::SmallVector<clang::FunctionDecl *>
getUsedMembers(const clang::CXXRecordDecl *record);
llvm::SmallVector<clang::FunctionDecl *>
getUsedFunctions(const clang::DeclContext *space, clang::DeclarationName name);

/// Returns true if the program has its own version of `record`, or of a member
/// that it uses.
bool isSpecialized(const clang::CXXRecordDecl *record);

/// Returns true for a pointer, an iterator of the library's containers, and the
/// library's adaptors of those. No program can tell how often one is stepped.
bool isPlainIterator(clang::QualType type);

containers::SourcePlace getPlace(const clang::ASTContext &context,
                                 clang::SourceLocation location);

} // namespace memopt::frontend

#endif // MEMOPT_LIB_FRONTEND_LIBRARY_H
