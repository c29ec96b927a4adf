memopt_tablegen(MemPipelines.td MemPipelines.h.inc -gen-pass-decls -name MemPipeline)
memopt_reference(MemPipelines.td MemStats.md -gen-pass-doc)
memopt_tablegen(CollPipelines.td CollPipelines.h.inc -gen-pass-decls -name LLVMToColl)
memopt_reference(CollPipelines.td LLVMToColl.md -gen-pass-doc)
