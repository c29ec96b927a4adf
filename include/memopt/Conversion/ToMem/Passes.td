//===- Passes.td - From the LLVM dialect to mem ------------*- tablegen -*-===//

#ifndef MEMOPT_CONVERSION_TOMEM_PASSES_TD
#define MEMOPT_CONVERSION_TOMEM_PASSES_TD

include "memopt/Analysis/Options.td"

def ConvertLLVMToMem : Pass<"convert-llvm-to-mem", "::mlir::ModuleOp"> {
  let summary = "Thread memory states through each llvm.func";
  let description = [{
    Runs the points-to and mod/ref analyses, cuts each function's memory into
    partitions, and replaces each op that touches memory with one that takes
    tokens. Signatures do not change. Functions that are already encoded stay as
    they are.

    Tokens pass through `scf.if`, `scf.for`, `scf.while`, `scf.index_switch` and
    `scf.execute_region`. A function that touches memory in any other region is
    left alone, with a warning.
  }];
  let options = [
    WholeProgramOption,
    Option<"maxPartitions", "max-partitions", "unsigned", "32",
           "The most partitions that a function gets, from 1 to 63">
  ];
  let dependentDialects = ["::memopt::mem::MemDialect"];
}

#endif // MEMOPT_CONVERSION_TOMEM_PASSES_TD
