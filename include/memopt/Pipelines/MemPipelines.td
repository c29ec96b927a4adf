//===- MemPipelines.td - Passes that run other passes ------*- tablegen -*-===//

#ifndef MEMOPT_PIPELINES_MEMPIPELINES_TD
#define MEMOPT_PIPELINES_MEMPIPELINES_TD

include "memopt/Analysis/Options.td"

def MemStatsPass : Pass<"mem-stats", "::mlir::ModuleOp"> {
  let summary = "Write the number of tokens and the time of each phase as JSON";
  let description = [{
    Changes nothing. Functions that are not encoded are counted on an encoded copy.

    `ops` has an entry for each of `load`, `store`, `call`, `function_entry` and
    `region_entry` (a block with token arguments, or the first of a nested region):

    | Key | Value |
    |---|---|
    | `count` | The number of ops |
    | `tokens` | `total` and `max` for one op, with the I/O token |
    | `io` | The same for the I/O token alone |
    | `by_access` | The same for `read_only`, `write_only` and `read_write` states |
    | `by_kind` | The same for `stack`, `heap`, `global`, `import`, `function` and `external` |
    | `by_escape` | The same for `escaped` and `not_escaped` |

    A token counts under each kind of object in its partition, and as escaped if
    any of them is. At an entry, its access is that of the whole function.

    `seconds` holds the wall time of each phase that has run so far.
  }];
  let options = [
    Option<"output", "output", "std::string", "\"-\"",
           "The file to write, or - for standard output">,
    WholeProgramOption,
    EntryPointsOption
  ];
  let dependentDialects = ["::memopt::mem::MemDialect"];
}

#endif // MEMOPT_PIPELINES_MEMPIPELINES_TD
