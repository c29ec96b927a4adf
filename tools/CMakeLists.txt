memopt_tool(mem-opt mem-opt/mem-opt.cpp LINK MemOptOptMain)

add_library(MemOptPlugin SHARED plugin/Plugin.cpp)
set_target_properties(MemOptPlugin PROPERTIES DEFINE_SYMBOL "")
memopt_configure(MemOptPlugin)
target_link_libraries(MemOptPlugin PRIVATE MemOptPipelines)

add_subdirectory(mem-cc)

memopt_tool(mem-fuzz mem-fuzz/mem-fuzz.cpp LINK MemOptFuzz)
set_source_files_properties(mem-fuzz/mem-fuzz.cpp PROPERTIES
  COMPILE_DEFINITIONS MEMOPT_CLANG="${MEMOPT_CLANG}")

memopt_tool(mem-reduce mem-reduce/mem-reduce.cpp LINK MemOptReduce)
memopt_tool(mem-lsp-server mem-lsp-server/mem-lsp-server.cpp LINK MemOptPipelines)
