//===- CollPipelines.td - From the LLVM dialect to coll ----*- tablegen -*-===//

#ifndef MEMOPT_PIPELINES_COLLPIPELINES_TD
#define MEMOPT_PIPELINES_COLLPIPELINES_TD

include "mlir/Pass/PassBase.td"

def ConvertLLVMToColl : Pass<"convert-llvm-to-coll", "::mlir::ModuleOp"> {
  let summary = "Lift the containers of C and C++ into values";
  let description = [{
    Turns each container that lives on the stack, and whose every use is known,
    into `coll` values. A function that takes one gets a private `func.func`
    copy. Any other container stays as it is, and a remark of the category
    `coll-lift` says why.

    The input must not have been optimized, and C++ must come from `mem-c++`,
    which describes its containers. If members are still calls, the pass
    first runs LLVM's inliner and SROA on the module.
  }];
  let options = [
    Option<"requireLift", "require-lift", "bool", "false",
           "Make it an error if a container is not lifted">,
    Option<"prepare", "prepare", "bool", "true",
           "Run LLVM's inliner and SROA first, if wrappers are left">,
    Option<"raiseLoops", "raise-loops", "bool", "true",
           "Turn loops over a container into folds and updates">,
  ];
}

#endif // MEMOPT_PIPELINES_COLLPIPELINES_TD
