memopt_tablegen(MemPipelines.td MemPipelines.h.inc -gen-pass-decls -name MemPipeline)
memopt_reference(MemPipelines.td MemStats.md -gen-pass-doc)
