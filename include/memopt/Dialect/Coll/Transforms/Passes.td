//===- Passes.td - The passes on the coll dialect ----------*- tablegen -*-===//

#ifndef MEMOPT_DIALECT_COLL_TRANSFORMS_PASSES_TD
#define MEMOPT_DIALECT_COLL_TRANSFORMS_PASSES_TD

include "memopt/Dialect/Coll/Transforms/Options.td"

def CollSimplify : Pass<"coll-simplify", "::mlir::ModuleOp"> {
  let summary = "Clean up the functions that use collections";
  let description = [{
    Folds, canonicalizes `coll` ops, merges equal computations and erases dead
    ones. Unlike `--canonicalize`, it merges no blocks, and leaves functions
    without collections as they are.
  }];
  let dependentDialects = ["::memopt::coll::CollDialect"];
}

def CollAssignOwnership : Pass<"coll-assign-ownership", "::mlir::ModuleOp"> {
  let summary = "Make every copy and free of a collection explicit";
  let description = [{
    The first step of `--convert-coll-to-llvm`; run it alone to see what a
    program copies. It turns loops and branches into blocks, and inserts
    `coll.copy` and `coll.free` so that each update can work in place. The result
    depends on the order of its ops, so only lowering may follow.
  }];
  let options = Coll_OwnershipOptions;
  let dependentDialects = Coll_LoweringDialects;
}

def CollShareProbes : Pass<"coll-share-probes", "::mlir::ModuleOp"> {
  let summary = "Look each key up once";
  let description = [{
    The second step of `--convert-coll-to-llvm`. It replaces each key in a path
    with a cursor, and reuses a cursor for as long as it stays valid.
  }];
  let dependentDialects = Coll_LoweringDialects;
}

#endif // MEMOPT_DIALECT_COLL_TRANSFORMS_PASSES_TD
