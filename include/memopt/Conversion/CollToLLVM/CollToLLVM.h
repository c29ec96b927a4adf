//===- CollToLLVM.h - From coll to the LLVM dialect -------------*- C++ -*-===//

#ifndef MEMOPT_CONVERSION_COLLTOLLVM_COLLTOLLVM_H
#define MEMOPT_CONVERSION_COLLTOLLVM_COLLTOLLVM_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace memopt::coll {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "memopt/Conversion/CollToLLVM/Passes.h.inc"

} // namespace memopt::coll

#endif // MEMOPT_CONVERSION_COLLTOLLVM_COLLTOLLVM_H
