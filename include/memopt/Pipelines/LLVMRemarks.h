//===- LLVMRemarks.h - Report MLIR's remarks through LLVM -------*- C++ -*-===//

#ifndef MEMOPT_PIPELINES_LLVMREMARKS_H
#define MEMOPT_PIPELINES_LLVMREMARKS_H

#include "memopt/Containers/Summary.h"
#include "mlir/IR/Remarks.h"

namespace llvm {
class Module;
} // namespace llvm

namespace memopt::detail {

/// The text of `remark`, without its name and place.
std::string getMessage(const mlir::remark::detail::Remark &remark);

/// Reports a remark on `module`, if -Rpass or the like asks for those of
/// `pass`.
void reportRemark(llvm::Module &module, mlir::remark::RemarkKind kind,
                  llvm::StringRef pass, llvm::StringRef name,
                  mlir::Location loc, llvm::StringRef message);

/// This one is about the function called `function`, or about any.
void reportRemark(llvm::Module &module, mlir::remark::RemarkKind kind,
                  llvm::StringRef pass, llvm::StringRef name,
                  llvm::StringRef function,
                  const containers::SourcePlace &place,
                  llvm::StringRef message);

/// Does that for each of `context`'s remarks, with its category as the pass.
/// One that is at a declaration of `summary` starts with the variable's name.
void forwardRemarks(mlir::MLIRContext &context, llvm::Module &module,
                    const containers::Summary *summary = nullptr);

void reportError(llvm::Module &module, mlir::Location loc,
                 llvm::StringRef message);
void reportError(llvm::Module &module, const containers::SourcePlace &place,
                 llvm::StringRef message);

} // namespace memopt::detail

#endif // MEMOPT_PIPELINES_LLVMREMARKS_H
