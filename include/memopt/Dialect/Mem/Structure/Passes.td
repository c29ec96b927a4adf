//===- Passes.td - Structured control flow, and loops ------*- tablegen -*-===//

#ifndef MEMOPT_DIALECT_MEM_STRUCTURE_PASSES_TD
#define MEMOPT_DIALECT_MEM_STRUCTURE_PASSES_TD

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

def PrintLoopsPass : Pass<"mem-print-loops", "::mlir::ModuleOp"> {
  let summary = "Print what each loop reads and writes, and whether it is independent";
  let description = [{
    For each function and each loop: the bytes that it reads and writes. For each loop
    also a verdict, with the reductions or the first few dependences behind it. It
    takes functions in any form. Compile with `-g` to see source lines and names.
  }];
  let options = [
    WholeProgramOption,
    Option<"json", "json", "bool", "false", "Print JSON instead of text">,
    Option<"output", "output", "std::string", [{"-"}],
           "The file to write; - is standard output">
  ];
  let dependentDialects = ["::memopt::mem::MemDialect"];
}

def MarkParallelLoopsPass : Pass<"mem-mark-parallel-loops", "::mlir::ModuleOp"> {
  let summary = "Tell LLVM which loops are independent";
  let description = [{
    Puts the loads and stores of an independent loop in an access group, and lists that
    in the loop's `parallelAccesses`. LLVM can then vectorize the loop without checks
    at run time. It takes functions in any form. `--mem-optimize` runs it.
  }];
  let dependentDialects = ["::memopt::mem::MemDialect"];
}

#endif // MEMOPT_DIALECT_MEM_STRUCTURE_PASSES_TD
