memopt_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name ToMem)
memopt_reference(Passes.td ToMem.md -gen-pass-doc)
