memopt_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name LLVMToColl)
memopt_reference(Passes.td LLVMToColl.md -gen-pass-doc)
