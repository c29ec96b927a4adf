memopt_tablegen(Graphs.td Graphs.h.inc -gen-pass-decls -name Graph)
memopt_reference(Graphs.td MemView.md -gen-pass-doc)
