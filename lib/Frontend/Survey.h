//===- Survey.h - One walk over all code of a file --------------*- C++ -*-===//

#ifndef MEMOPT_LIB_FRONTEND_SURVEY_H
#define MEMOPT_LIB_FRONTEND_SURVEY_H

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace memopt::frontend {

/// What the code that may be emitted does with types.
struct Survey {
  explicit Survey(clang::ASTContext &context);

  /// A use after which code that we cannot see may hold objects of a type.
  struct Escape {
    clang::QualType type;
    llvm::StringLiteral reason;
    clang::SourceLocation location;
    /// It is a variable of that type, and so no part of a larger object.
    bool isWhole = false;
  };
  llvm::SmallVector<Escape> escapes;
  /// The functions and variables that other files can name.
  llvm::SetVector<const clang::ValueDecl *> symbols;
  /// Those of them that may be instantiated only here.
  llvm::SetVector<const clang::FunctionDecl *> exported;
  /// The program's classes that have a definition.
  llvm::SetVector<const clang::CXXRecordDecl *> classes;
  /// Pairs of classes where an object of the first may lead to one of the
  /// second, although its type does not say so.
  llvm::SetVector<
      std::pair<const clang::CXXRecordDecl *, const clang::CXXRecordDecl *>>
      links;
  /// Pairs of a direct or indirect base, and a class of the program.
  llvm::SetVector<
      std::pair<const clang::CXXRecordDecl *, const clang::CXXRecordDecl *>>
      bases;

  /// The program's variables and fields that need to be destroyed.
  llvm::SetVector<const clang::DeclaratorDecl *> declarations;
  /// For a container, the other functions that touch its fields.
  llvm::DenseMap<const clang::CXXRecordDecl *,
                 llvm::SmallSetVector<const clang::FunctionDecl *, 2>>
      intruders;
  /// For the iterators over a type of elements, a place where one is stepped.
  /// The flag is set for those of trees.
  llvm::MapVector<std::pair<clang::QualType, unsigned>, clang::SourceLocation>
      steps;
  /// For a container, a place that uses the iterator that `erase` returns.
  llvm::DenseMap<const clang::CXXRecordDecl *, clang::SourceLocation>
      usedErasures;
  /// The types that the program casts `const` away from.
  llvm::DenseSet<clang::QualType> unconsted;
  /// The functions through which <algorithm> treats elements as bytes.
  llvm::SetVector<const clang::FunctionDecl *> algorithms;
};

/// If `record` is an iterator of a table, returns its key for `Survey::steps`.
std::optional<std::pair<clang::QualType, unsigned>>
getIteratedElements(const clang::CXXRecordDecl *record);

} // namespace memopt::frontend

#endif // MEMOPT_LIB_FRONTEND_SURVEY_H
