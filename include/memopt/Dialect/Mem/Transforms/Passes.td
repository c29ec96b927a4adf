//===- Passes.td - Passes on the mem dialect ---------------*- tablegen -*-===//
//
// Each runs on a module, whose globals it reads, and changes its encoded
// functions in parallel.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_DIALECT_MEM_TRANSFORMS_PASSES_TD
#define MEMOPT_DIALECT_MEM_TRANSFORMS_PASSES_TD

include "memopt/Analysis/Options.td"

class Mem_Pass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = ["::memopt::mem::MemDialect", "::mlir::arith::ArithDialect"];
}

def ForwardLoadsPass : Mem_Pass<"mem-forward-loads"> {
  let summary = "Replace loads with values that are already known";
  let description = [{
    A load goes if, on every path to it, the same bytes were stored, loaded, set
    by `memset` or freshly allocated, and nothing may have written them since.
    Where the paths bring different values, a block argument merges them. A load
    from a global that never changes becomes a constant. The search goes on
    through a `memcpy` or `memmove`, in its source.

    If the value is known on all edges into the merge before the load but one,
    the load moves to that edge.

    So that equal addresses are seen to be equal, the pass also merges equal ops
    that have no effects, calls that only read included.
  }];
}

def HoistLoadsPass : Mem_Pass<"mem-hoist-loads"> {
  let summary = "Move loads, and calls that only read, out of loops";
  let description = [{
    A load moves before a loop if its address does not change there, nothing there
    may write its bytes, it cannot trap, and a register is free. It cannot trap if
    the loop is sure to access those bytes, if they were just accessed, or if they
    lie in a global or a stack slot. A call must be sure to run.

    An `scf.for` that may not run at all is put into an `scf.if`.
  }];
}

def PromoteLocationsPass : Mem_Pass<"mem-promote-locations"> {
  let summary = "Keep locations in registers through loops";
  let description = [{
    The loads and stores of an address that does not change in a loop become a
    value that the loop carries. It is written back at the exits, and before each
    op that may touch the location, as long as those run less often than the
    accesses that go.

    A path that did not store never does. Where that depends on the path, the loop
    also carries a flag. So another thread or a read-only page cannot tell.
  }];
}

def EliminateDeadStoresPass : Mem_Pass<"mem-eliminate-dead-stores"> {
  let summary = "Erase writes that nothing can read";
  let description = [{
    A store, `memset`, `memcpy` or `memmove` goes if, on every path from it, its
    bytes are overwritten or freed, or their frame ends, before any op may read
    them.
  }];
}

def EliminateDeadAllocationsPass : Mem_Pass<"mem-eliminate-dead-allocations"> {
  let summary = "Erase stack and heap objects that are only written";
  let description = [{
    An allocation goes, with the writes to it and its `free`, if its address is
    used for nothing else. It may also be compared with null, if its size is a
    constant below 1 GiB: it then counts as having succeeded.
  }];
}

def EliminateDeadLoadsPass : Mem_Pass<"mem-eliminate-dead-loads"> {
  let summary = "Erase loads, and other ops without effects, that nothing needs";
  let description = [{
    Covers values and tokens that only feed each other round a loop, and the block
    arguments that carry them. Debug info keeps nothing alive.
  }];
}

def PruneTokensPass : Mem_Pass<"mem-prune-tokens"> {
  let summary = "Remove token arguments that never change";
  let description = [{
    A block's token argument goes if every edge passes the same token, or the
    argument itself.
  }];
}

def SimplifyPass : Mem_Pass<"mem-simplify"> {
  let summary = "Run all the optimizations on tokens";
  let description = [{
    Does what `--mem-forward-loads`, `--mem-eliminate-dead-loads`,
    `--mem-eliminate-dead-stores`, `--mem-hoist-loads`, `--mem-promote-locations`,
    `--mem-eliminate-dead-allocations` and `--mem-prune-tokens` do in that order,
    and repeats the first three where the others have made room. It finishes one
    function before it starts the next.

    `--mem-optimize` runs this pass between the two conversions. Like the others, it
    skips `optnone` functions and coroutines that are not yet split.
  }];
}

def SimplifyObjectsPass : Mem_Pass<"mem-simplify-objects"> {
  let summary = "Optimize by all that the module does with each object";
  let description = [{
    Takes and leaves the LLVM dialect, and leaves encoded functions alone. For
    objects that do not escape:

    - a write goes if nothing reads its field, other than to compute such writes;
    - a load becomes a constant if its field never holds anything else;
    - a `malloc` or `calloc` of up to 512 bytes becomes a stack slot if the object
      ends with its function, is freed only there, and is freed before the call
      runs again. A frame grows by at most 1 KiB, and not at all if its function
      may be recursive.

    An indirect call with one or two possible targets becomes direct.
  }];
  let options = [WholeProgramOption];
}

def PrintPointsToPass : Mem_Pass<"mem-print-points-to"> {
  let summary = "Print what each object and each pointer may point to";
  let description = [{
    Writes to standard output. `external "*"` stands for all that has escaped.
    An offset follows an object, as in `+8`, unless it is zero.
  }];
  let options = [
    WholeProgramOption,
    Option<"crossCheck", "cross-check", "bool", "false",
           "Check the result against a slow, plain solver">,
    Option<"budget", "budget", "unsigned", "200",
           "The solver's steps for each constraint, before it gives up precision">
  ];
}

def PrintModRefPass : Mem_Pass<"mem-print-mod-ref"> {
  let summary = "Print what each function and each call may read and write";
  let description = [{
    Writes to standard output. `external "shared"` stands for all that a global or
    outside code leads to. An object of which only some fields are touched is
    followed by their offsets.
  }];
  let options = [WholeProgramOption];
}

#endif // MEMOPT_DIALECT_MEM_TRANSFORMS_PASSES_TD
