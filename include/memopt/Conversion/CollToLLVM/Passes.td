//===- Passes.td - From coll to the LLVM dialect -----------*- tablegen -*-===//

#ifndef MEMOPT_CONVERSION_COLLTOLLVM_PASSES_TD
#define MEMOPT_CONVERSION_COLLTOLLVM_PASSES_TD

include "memopt/Dialect/Coll/Transforms/Options.td"

def ConvertCollToLLVM : Pass<"convert-coll-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Lower collections to the LLVM dialect";
  let description = [{
    Assigns ownership, shares probes, and replaces each `coll` op with calls of
    an implementation that is specialized for its type and added to the module.
    It also lowers `scf` to `cf`, and `func` to the LLVM dialect; private
    functions get internal linkage. `--coll-lower` takes the same options, and
    lowers the other dialects too.
  }];
  let options = Coll_OwnershipOptions # [
    Option<"checks", "checks", "bool", "true",
           "Check positions, keys, cursors and refs">,
    Option<"portable", "portable", "bool", "false",
           "Probe hash tables without vector instructions">,
    Option<"allocator", "allocator", "std::string", "",
           "A prefix for the names malloc, calloc, realloc and free">,
    Option<"hugePages", "huge-pages", "bool", "false",
           "Ask for huge pages for the large blocks of that allocator too">,
    Option<"faultHandler", "fault-handler", "std::string", "",
           "A function void(const char *location, const char *message) that "
           "does not return">,
  ];
}

#endif // MEMOPT_CONVERSION_COLLTOLLVM_PASSES_TD
