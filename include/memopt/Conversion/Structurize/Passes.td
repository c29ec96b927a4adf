//===- Passes.td - Structured control flow, and loops ------*- tablegen -*-===//

#ifndef MEMOPT_CONVERSION_STRUCTURIZE_PASSES_TD
#define MEMOPT_CONVERSION_STRUCTURIZE_PASSES_TD

include "memopt/Analysis/Options.td"

def MergeReturnsPass : Pass<"mem-merge-returns", "::mlir::ModuleOp"> {
  let summary = "Leave each function a single return";
  let description = [{
    Each return of an `llvm.func`, encoded or not, becomes a branch that carries its
    value and tokens to one new block. A return after a `musttail` call must stay,
    and gets a remark.
  }];
  let dependentDialects = ["::memopt::mem::MemDialect",
                           "::mlir::cf::ControlFlowDialect"];
}

def StructurizePass : Pass<"mem-structurize", "::mlir::ModuleOp"> {
  let summary = "Turn branches into `scf` ops";
  let description = [{
    Leaves each `llvm.func`, encoded or not, a single block of `scf.if`,
    `scf.index_switch`, `scf.while` and `scf.for`. Irreducible loops are included, and
    no code is copied. A region passes on only the tokens that it writes. Loop
    annotations and branch weights move to the new ops.

    A function that cannot be structured, such as one with an `invoke` or an
    `indirectbr`, stays as it is and gets a remark.
  }];
  let dependentDialects = ["::memopt::mem::MemDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::scf::SCFDialect", "::mlir::ub::UBDialect"];
}

def DestructurizePass : Pass<"mem-destructurize", "::mlir::ModuleOp"> {
  let summary = "Turn `scf` ops into branches";
  let description = [{
    The way back from `--mem-structurize`, for each `llvm.func`, encoded or not. It also
    lowers the `arith` and `ub` ops that stock passes make of `scf` ops.
  }];
  let dependentDialects = ["::memopt::mem::MemDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::cf::ControlFlowDialect"];
}

#endif // MEMOPT_CONVERSION_STRUCTURIZE_PASSES_TD
