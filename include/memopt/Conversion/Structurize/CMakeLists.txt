memopt_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name MemStructure)
memopt_reference(Passes.td MemStructurePasses.md -gen-pass-doc)
