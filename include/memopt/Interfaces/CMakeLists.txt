memopt_tablegen(MemoryModel.td MemoryModel.h.inc -gen-op-interface-decls)
memopt_tablegen(MemoryModel.td MemoryModel.cpp.inc -gen-op-interface-defs)
