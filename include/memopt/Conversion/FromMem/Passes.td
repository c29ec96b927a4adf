//===- Passes.td - From mem to the LLVM dialect ------------*- tablegen -*-===//

#ifndef MEMOPT_CONVERSION_FROMMEM_PASSES_TD
#define MEMOPT_CONVERSION_FROMMEM_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertFromMem : Pass<"convert-from-mem", "::mlir::ModuleOp"> {
  let summary = "Drop the tokens, and give back the ops that were encoded";
  let description = [{
    Checks first that the order of the ops agrees with their tokens. A load that
    a stock pass has moved past a writer is moved back, if it cannot trap there.
    Any other use of a stale token is an error.
  }];
  let dependentDialects = ["::memopt::mem::MemDialect"];
}

def ConvertMemToLLVM : Pass<"convert-mem-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Drop the tokens, and go back to the LLVM dialect";
  let description = [{
    Another name for `--convert-from-mem`.
  }];
  let dependentDialects = ["::memopt::mem::MemDialect"];
}

#endif // MEMOPT_CONVERSION_FROMMEM_PASSES_TD
