//===- LoopPasses.td - The passes on loops over collections *- tablegen -*-===//

#ifndef MEMOPT_DIALECT_COLL_TRANSFORMS_LOOPPASSES_TD
#define MEMOPT_DIALECT_COLL_TRANSFORMS_LOOPPASSES_TD

include "memopt/Dialect/Coll/Transforms/Options.td"

class Coll_LoopPass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = Coll_LoweringDialects;
}

def CollDeadElements : Coll_LoopPass<"coll-dead-elements"> {
  let summary = "Store only the elements of a seq that a read can reach";
  let description = [{
    If all reads of a seq are below some position, it keeps only the elements
    before that one, and its size. Writes and inserts beyond them are skipped.
  }];
}

def CollFuseFolds : Coll_LoopPass<"coll-fuse-folds"> {
  let summary = "Join the folds and updates that go over one collection";
}

def CollHoistLookups : Coll_LoopPass<"coll-hoist-lookups"> {
  let summary = "Look a key up before a loop that does not change it";
}

def CollReserve : Coll_LoopPass<"coll-reserve"> {
  let summary = "Make room before a loop that adds a known number of elements";
}

def CollReuseStorage : Coll_LoopPass<"coll-reuse-storage"> {
  let summary = "Clear the last iteration's collection instead of making one";
}

def CollDropChecks : Coll_LoopPass<"coll-drop-checks"> {
  let summary = "Drop the checks that a loop's range or a test proves";
  let description = [{
    An op whose path surely exists gets the attribute `coll.unchecked`, and such
    a `coll.has` becomes true.
  }];
  let options = [
    Option<"remarks", "remarks", "bool", "true",
           "Report the checks, which a lowering without any has no use for">
  ];
}

#endif // MEMOPT_DIALECT_COLL_TRANSFORMS_LOOPPASSES_TD
