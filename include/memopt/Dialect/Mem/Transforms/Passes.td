//===- Passes.td - Passes on the mem dialect ---------------*- tablegen -*-===//
//
// Each runs on a module, whose globals it reads. Most change its encoded
// functions in parallel.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_DIALECT_MEM_TRANSFORMS_PASSES_TD
#define MEMOPT_DIALECT_MEM_TRANSFORMS_PASSES_TD

include "memopt/Analysis/Options.td"

class Mem_Pass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = ["::memopt::mem::MemDialect", "::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect", "::mlir::ub::UBDialect"];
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

    An `scf.for` that may not run at all is put into an `scf.if`, and an `affine.for`
    into an `affine.if`.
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
    A store, a fill, a copy or a `linalg` op goes if, on every path from it, its
    bytes are overwritten or freed, or their frame ends, before any op may read
    them.
  }];
}

def EliminateRedundantStoresPass : Mem_Pass<"mem-eliminate-redundant-stores"> {
  let summary = "Erase stores of the value that is already there";
  let description = [{
    A store goes if, on every path to it, its bytes were last stored with the same
    value, were loaded to give that value, or were set to it by a fill or by `calloc`.
  }];
}

def SimplifyWritesPass : Mem_Pass<"mem-simplify-writes"> {
  let summary = "Erase the writes that no path reads, and move those that few paths read";
  let description = [{
    Leaves encoded functions alone. It counts the bytes of a store, a fill or a copy
    along each path, through loops and into callees.

    - The write goes if each of them is overwritten or freed before it is read.
    - Otherwise it moves to the branches that need it, if those run less often.

    It preserves the points-to and mod/ref analyses.
  }];
  let options = [WholeProgramOption, EntryPointsOption];
}

def WeighGrowthPass : Mem_Pass<"mem-weigh-growth"> {
  let summary = "Give branch weights to the test that makes a buffer grow";
  let description = [{
    In a loop, a comparison of two variables that guards a `realloc`, or an allocation into which
    a freed block is copied, is taken to lead there once in 65 times. The growth may be
    up to two calls away. Weights that a branch already has stay.
  }];
}

def PrivatizePass : Mem_Pass<"mem-privatize"> {
  let summary = "Call private copies of functions that other files share";
  let description = [{
    The linker may pick another file's copy of a `linkonce_odr` function, so the
    analyses cannot go by its body. A small one that calls no unknown code gets an
    internal copy. So does an exported function that only reads a large `byval`
    argument, and a vtable if no object that points to it escapes. The originals stay.
  }];
  let options = [WholeProgramOption, EntryPointsOption];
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
    `--mem-eliminate-dead-stores`, `--mem-eliminate-redundant-stores`, `--mem-hoist-loads`,
    `--mem-promote-locations`, `--mem-eliminate-dead-allocations` and
    `--mem-prune-tokens` do in that order, and repeats some where others have made
    room. It finishes one function before it starts the next.

    `--mem-optimize` runs this pass between the two conversions. Like the others, it
    skips `optnone` functions and coroutines that are not yet split.
  }];
}

def SimplifyFieldsPass : Mem_Pass<"mem-simplify-fields"> {
  let summary = "Remove the accesses of fields that are never read, or never change";
  let description = [{
    Leaves encoded functions alone. For objects and buffers that do not escape:

    - a write goes if nothing reads its field, other than to compute such writes;
    - a load becomes a constant if its field never holds anything else.

    It preserves the points-to and mod/ref analyses. `--mem-simplify-objects` runs
    this pass and then `--mem-simplify-calls`, and is the category of their remarks.
  }];
  let options = [WholeProgramOption, EntryPointsOption];
}

def SimplifyCallsPass : Mem_Pass<"mem-simplify-calls"> {
  let summary = "Remove temporary copies and allocations, and make indirect calls direct";
  let description = [{
    Takes and leaves the LLVM dialect, and leaves encoded functions alone.

    - A stack slot that is a copy, or is only filled to be copied, gives way to the
      source or the target. A `byval` argument that is only read becomes a pointer.
    - An object from `malloc`, `calloc`, `new` or a wrapper of them moves to the stack
      if it does not escape, ends with its function, and has at most 512 bytes when
      the program runs. A chain of calls grows by at most 1 KiB, and a function that
      may be recursive not at all.
    - A larger one that a loop allocates and frees is kept for the next iteration.
    - An indirect call with one or two possible targets becomes direct.
  }];
  let options = [WholeProgramOption, EntryPointsOption];
}

def SimplifyBuffersPass : Mem_Pass<"mem-simplify-buffers"> {
  let summary = "Remove temporary memrefs, and allocate the others less often";
  let description = [{
    Leaves encoded functions alone. For a buffer that a function allocates:

    - if it is a copy that is only read, the source is read instead;
    - if it is only filled to be copied, the target is written instead;
    - if each iteration of a loop has its own, one buffer serves them all;
    - if it has at most 512 bytes, it moves to the stack. A chain of calls grows by
      at most 1 KiB, and a function that may be recursive not at all.
  }];
  let options = [WholeProgramOption, EntryPointsOption];
}

def ParallelizePass : Mem_Pass<"mem-parallelize"> {
  let summary = "Turn independent loops into scf.parallel";
  let description = [{
    Replaces each outermost `scf.for` or `affine.for` whose iterations are proved
    independent. Two memrefs may alias unless the analyses show that they do not.

    A value that the loop only accumulates into becomes an `scf.reduce`. For a float,
    each op that accumulates must have the fast-math flag `reassoc`. The `affine` ops
    within a replaced `affine.for` are lowered, since the index of an `scf.parallel`
    is no affine dimension. Encoded functions are left alone.
  }];
  let options = [WholeProgramOption, EntryPointsOption];
}

def MarkSafeLoadsPass : Mem_Pass<"mem-mark-safe-loads"> {
  let summary = "Mark the loads of memory that outside code cannot free or protect";
  let description = [{
    Gives an `llvm.load` the attribute `memopt.ordinary` if it reads only objects
    that do not escape. Its value is true if the load also stays within the bounds
    of each of them. `--mem-hoist-loads` and `--mem-promote-locations` then move the
    load to more places, and `--convert-mem-to-llvm` removes the attribute.

    It preserves the points-to and mod/ref analyses.
  }];
  let options = [WholeProgramOption, EntryPointsOption];
}

def AnnotatePass : Mem_Pass<"mem-annotate"> {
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

    In a function of another dialect that has a loop, the `memref` arguments that are
    never in one allocation go through a `memref.distinct_objects`, which upstream
    lowers to an assumption for LLVM.
  }];
  let options = [WholeProgramOption, EntryPointsOption];
}

def MarkParallelLoopsPass : Mem_Pass<"mem-mark-parallel-loops"> {
  let summary = "Tell LLVM which loops are independent";
  let description = [{
    Puts the loads and stores of an independent loop in an access group, and lists that
    in the loop's `parallelAccesses`. LLVM can then vectorize the loop without checks
    at run time. It takes functions in any form. `--mem-optimize` runs it.
  }];
}

def PrintLoopsPass : Mem_Pass<"mem-print-loops"> {
  let summary = "Print what each loop reads and writes, and whether it is independent";
  let description = [{
    For each function and each loop: the bytes that it reads and writes. For each loop
    also a verdict, with the reductions or the first few dependences behind it. It
    takes functions in any form. Compile with `-g` to see source lines and names.
  }];
  let options = [
    WholeProgramOption,
    Option<"json", "json", "bool", "false", "Print JSON instead of text">,
    Option<"output", "output", "std::string", [{"-"}],
           "The file to write; - is standard output">,
    EntryPointsOption
  ];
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
           "The solver's steps for each constraint, before it gives up precision">,
    EntryPointsOption
  ];
}

def PrintModRefPass : Mem_Pass<"mem-print-mod-ref"> {
  let summary = "Print what each function and each call may read and write";
  let description = [{
    Writes to standard output. `external "shared"` stands for all that a global or
    outside code leads to. An object of which only some fields are touched is
    followed by their offsets.
  }];
  let options = [WholeProgramOption, EntryPointsOption];
}

#endif // MEMOPT_DIALECT_MEM_TRANSFORMS_PASSES_TD
