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
  let dependentDialects = ["::memopt::coll::CollDialect", "::mlir::LLVM::LLVMDialect"];
}

class Coll_LayoutPass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = Coll_LoweringDialects # ["::mlir::ub::UBDialect"];
}

defvar Coll_ForceOption = [
  Option<"force", "force", "bool", "false",
         "Fire wherever that is correct, whatever time and memory it costs">,
];

def CollDeadFields : Coll_LayoutPass<"coll-dead-fields"> {
  let summary = "Remove the fields of tuples that nothing observes";
  let description = [{
    A field goes if it is never read, or read only to update fields that go.
  }];
}

def CollSplitFields : Coll_LayoutPass<"coll-split-fields"> {
  let summary = "Turn a seq of tuples into a tuple of seqs";
  let description = [{
    Fields that are used together stay together. It fires where the hot loops
    access few of an element's bytes.
  }];
  let options = Coll_ForceOption;
}

def CollElideFields : Coll_LayoutPass<"coll-elide-fields"> {
  let summary = "Move the cold fields of a map's values to a side seq";
  let description = [{
    An element gets room there when one of those fields is first changed.
  }];
  let options = Coll_ForceOption;
}

def CollFoldKeys : Coll_LayoutPass<"coll-fold-keys"> {
  let summary = "Store an assoc whose keys are positions of a seq as a seq";
  let description = [{
    If the program asks which keys are present, it becomes `dense` or `bitset`.
  }];
}

def CollEnumerate : Coll_LayoutPass<"coll-enumerate"> {
  let summary = "Replace sparse keys with dense 32-bit numbers";
  let description = [{
    Collections that trade keys share one numbering, and hold numbers wherever
    they held those keys. Their maps and sets are then indexed, not hashed.
    The keys are wide integers, or strings.
  }];
  let options = Coll_ForceOption;
}

def CollSelect : Coll_LayoutPass<"coll-select"> {
  let summary = "Pick an implementation for each collection that names none";
  let description = [{
    All values that meet get the one that costs least for their ops and keys.
    A seq becomes a `deque` if elements come or go at its front.
  }];
}

def CollParallelize : Pass<"coll-parallelize", "::mlir::ModuleOp"> {
  let summary = "Run updates, and folds with a combiner, in parallel";
  let description = [{
    Each such loop over a seq that has no early exit and writes no memory
    becomes a `coll.apply`, which lowering turns into an `scf.parallel`.
    Upstream's `--convert-scf-to-openmp` then spreads that over the cores. A fold
    is cut into 64 runs, so its result does not depend on the number of threads.
    Run this pass after `--coll-optimize`.
  }];
  let dependentDialects = Coll_LoweringDialects;
}

def CollExpandTensorLoops : Pass<"coll-expand-tensor-loops", "::mlir::ModuleOp"> {
  let summary = "Turn the folds and updates that carry tensors into `scf.while`";
  let description = [{
    Run it before `--one-shot-bufferize`, which knows the loops of `scf`.
  }];
  let dependentDialects = Coll_LoweringDialects;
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
