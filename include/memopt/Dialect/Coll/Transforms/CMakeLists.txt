memopt_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name Coll)
memopt_reference(Passes.td CollPasses.md -gen-pass-doc)
