memopt_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name FromMem)
memopt_reference(Passes.td FromMem.md -gen-pass-doc)
