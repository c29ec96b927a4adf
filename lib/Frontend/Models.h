//===- Models.h - Instantiate the models ------------------------*- C++ -*-===//

#ifndef MEMOPT_LIB_FRONTEND_MODELS_H
#define MEMOPT_LIB_FRONTEND_MODELS_H

#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

namespace memopt::frontend {

/// Has the models parsed right before the first header of the library that
/// defines a container, a string or an algorithm.
void injectModels(clang::Preprocessor &preprocessor);

/// The models of a file that has been parsed. Errors are kept from the user
/// while this exists.
class Models {
public:
  /// With `showsErrors` they are not, which helps to debug a model.
  Models(clang::Sema &sema, bool showsErrors);
  ~Models();
  Models(const Models &) = delete;
  Models &operator=(const Models &) = delete;

  bool wereParsed() const { return space; }

  /// Returns `__memopt::name<arguments...>`, or null after an error.
  clang::QualType specialize(llvm::StringRef name,
                             llvm::ArrayRef<clang::TemplateArgument> arguments);
  clang::QualType makeList(llvm::ArrayRef<clang::QualType> types);
  clang::TemplateArgument makeNumber(uint64_t number);

  /// Returns the static member `name` of `type`, or null if it has none. The
  /// next `instantiate` gives it a body.
  clang::FunctionDecl *require(clang::QualType type, llvm::StringRef name);

  /// Requires the function that does what `member` does through `model`.
  /// Returns null if the model does not know the member.
  clang::FunctionDecl *bind(clang::QualType model,
                            const clang::FunctionDecl *member);

  /// Requires the static member of `model` that has the name and the signature
  /// of `original`. Returns null if there is none.
  clang::FunctionDecl *requireTwin(clang::QualType model,
                                   const clang::FunctionDecl *original);

  /// Requires the functions of Allocator.h.
  llvm::SmallVector<clang::FunctionDecl *> requireAllocator();

  /// Returns false if there has been an error.
  bool instantiate();

private:
  clang::QualType getTag(const clang::FunctionDecl *member);
  clang::QualType specialize(clang::DeclContext *within, llvm::StringRef name,
                             llvm::ArrayRef<clang::TemplateArgument> arguments);

  clang::Sema &sema;
  clang::ASTContext &context;
  clang::NamespaceDecl *space = nullptr, *tags = nullptr;
  clang::DiagnosticErrorTrap errors;
  bool wereSuppressed;
};

} // namespace memopt::frontend

#endif // MEMOPT_LIB_FRONTEND_MODELS_H
