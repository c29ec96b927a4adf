//===- Passes.td - From the LLVM dialect to mem ------------*- tablegen -*-===//

#ifndef MEMOPT_CONVERSION_TOMEM_PASSES_TD
#define MEMOPT_CONVERSION_TOMEM_PASSES_TD

include "memopt/Analysis/Options.td"

class ToMemPass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let options = [
    WholeProgramOption,
    Option<"maxPartitions", "max-partitions", "unsigned", "32",
           "The most partitions that a function gets, from 1 to 63">,
    EntryPointsOption
  ];
  let dependentDialects = ["::memopt::mem::MemDialect"];
}

def ConvertToMem : ToMemPass<"convert-to-mem"> {
  let summary = "Thread memory states through each function";
  let description = [{
    Runs the points-to and mod/ref analyses, cuts each function's memory into
    partitions, and replaces each op that touches memory with one that takes
    tokens. Signatures do not change. Functions that are already encoded stay as
    they are.

    A load or store of a `memref` becomes a `mem.load` or `mem.store` of a
    `mem.element`. Any other op that is not of the LLVM dialect goes into a
    `mem.wrap`.

    Tokens pass through `scf.if`, `scf.for`, `scf.while`, `scf.index_switch`,
    `scf.execute_region`, `affine.if` and `affine.for`. Any other op with regions
    is wrapped. If it is a loop or an allocation scope, its body gets tokens of its
    own. A function that would not be valid with tokens is left alone, with a
    warning.
  }];
}

def ConvertLLVMToMem : ToMemPass<"convert-llvm-to-mem"> {
  let summary = "Thread memory states through each llvm.func";
  let description = [{
    Does what `--convert-to-mem` does, and leaves the functions of other dialects
    alone.
  }];
}

#endif // MEMOPT_CONVERSION_TOMEM_PASSES_TD
