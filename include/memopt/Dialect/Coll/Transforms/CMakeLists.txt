memopt_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name Coll)
memopt_reference(Passes.td CollPasses.md -gen-pass-doc)
memopt_tablegen(LoopPasses.td LoopPasses.h.inc -gen-pass-decls -name CollLoop)
memopt_reference(LoopPasses.td CollLoopPasses.md -gen-pass-doc)
