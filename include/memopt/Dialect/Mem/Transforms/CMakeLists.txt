memopt_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name Mem)
memopt_reference(Passes.td MemPasses.md -gen-pass-doc)
