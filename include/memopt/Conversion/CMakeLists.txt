add_subdirectory(CollToLLVM)
add_subdirectory(LLVMToColl)
memopt_tablegen(MemConversions.td MemConversions.h.inc -gen-pass-decls -name MemConversion)
memopt_reference(MemConversions.td MemConversions.md -gen-pass-doc)
