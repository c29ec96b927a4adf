//===- RemarkOptions.h - What mem-opt's remark flags do ---------*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_OPT_REMARKOPTIONS_H
#define MEMOPT_LIB_TOOLS_OPT_REMARKOPTIONS_H

#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Remarks/RemarkSerializer.h"

namespace memopt::detail {

/// Takes the remark flags over from `MlirOptMain`.
class RemarkOutput {
public:
  explicit RemarkOutput(const mlir::MlirOptMainConfig &flags);

  /// Fails if a filter is no regular expression.
  llvm::Error checkFilters() const;
  /// The flags, less those that make `MlirOptMain` open a file of remarks.
  mlir::MlirOptMainConfig getOtherFlags() const;
  /// Replaces the remark engine that `MlirOptMain` gave `context`.
  void attach(mlir::MLIRContext &context);
  /// Writes the file, if the flags ask for one. Without `mayReplace`, one that
  /// exists stays as it is.
  llvm::Error finish(bool mayReplace);

private:
  const mlir::MlirOptMainConfig &flags;
  std::string contents;
  llvm::raw_string_ostream stream{contents};
  /// Null if remarks are text.
  std::unique_ptr<llvm::remarks::RemarkSerializer> serializer;
};

} // namespace memopt::detail

#endif // MEMOPT_LIB_TOOLS_OPT_REMARKOPTIONS_H
