//===- MemConversions.td - Into and out of mem -------------*- tablegen -*-===//

#ifndef MEMOPT_CONVERSION_MEMCONVERSIONS_TD
#define MEMOPT_CONVERSION_MEMCONVERSIONS_TD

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

def ConvertMemToLLVM : Pass<"convert-mem-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Drop the tokens, and go back to the LLVM dialect";
  let description = [{
    Checks first that the order of the ops agrees with their tokens. A load that
    a stock pass has moved past a writer is moved back, if it cannot trap there.
    Any other use of a stale token is an error.
  }];
  let dependentDialects = ["::memopt::mem::MemDialect"];
}

def MemAnnotatePass : Pass<"mem-annotate", "::mlir::ModuleOp"> {
  let summary = "Tell LLVM what the memory analyses prove";
  let description = [{
    Takes and leaves the LLVM dialect, and adds

    - alias scopes to the accesses in loops, where they touch different fields;
    - `noalias` to arguments whose memory the call reaches in no other way;
    - memory effects to functions that write only through their arguments or not at
      all, and to indirect calls that write nothing.

    The facts hold for every call and every iteration, so they stay true when LLVM
    inlines and unrolls. A loop gets none if most of what they would let LLVM hoist
    would be spilled. Encoded functions are left alone.
  }];
  let options = [WholeProgramOption];
  let dependentDialects = ["::memopt::mem::MemDialect"];
}

#endif // MEMOPT_CONVERSION_MEMCONVERSIONS_TD
