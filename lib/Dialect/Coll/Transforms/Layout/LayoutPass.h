//===- LayoutPass.h - What the generated pass classes need ------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_LAYOUTPASS_H
#define MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_LAYOUTPASS_H

#include "Report.h"
#include "memopt/Dialect/Coll/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

#endif // MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_LAYOUTPASS_H
