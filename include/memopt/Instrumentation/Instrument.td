//===- Instrument.td - The run-time check of the analyses --*- tablegen -*-===//

#ifndef MEMOPT_INSTRUMENTATION_INSTRUMENT_TD
#define MEMOPT_INSTRUMENTATION_INSTRUMENT_TD

include "memopt/Analysis/Options.td"

def MemInstrumentPass : Pass<"mem-instrument", "::mlir::ModuleOp"> {
  let summary = "Make a program check the memory analyses as it runs";
  let description = [{
    Each access must fall in an object and a field that points-to predicted, and
    in a partition whose token the op holds, as must each call that it lies in.
    At the first miss, the program prints the source lines of the access and of
    the allocation, and aborts. The result is in the LLVM dialect, and needs
    only libc. See [Miscompiles](../miscompiles.md).
  }];
  let options = [WholeProgramOption];
  let dependentDialects = ["::memopt::mem::MemDialect", "::mlir::DLTIDialect"];
}

#endif // MEMOPT_INSTRUMENTATION_INSTRUMENT_TD
