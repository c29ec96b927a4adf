//===- OptMain.h - The body of mem-opt --------------------------*- C++ -*-===//

#ifndef MEMOPT_DRIVER_OPTMAIN_H
#define MEMOPT_DRIVER_OPTMAIN_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace memopt {

/// `mlir::MlirOptMain`, extended to read and write LLVM IR. Returns the exit
/// status.
int optMain(int argc, char **argv, mlir::DialectRegistry &registry);

} // namespace memopt

#endif // MEMOPT_DRIVER_OPTMAIN_H
