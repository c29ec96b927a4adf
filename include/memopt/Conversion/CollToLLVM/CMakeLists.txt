memopt_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name CollToLLVM)
memopt_reference(Passes.td CollToLLVM.md -gen-pass-doc)
