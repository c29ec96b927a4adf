# Only a build with sanitizers can link these. The others know their flags, for the linter.
function(memopt_fuzzer name)
  memopt_tool(${name} ${ARGN})
  if(MEMOPT_SANITIZE)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

memopt_fuzzer(memopt-fuzz-syntax Inputs/Syntax.cpp LINK MemOptPipelines)
memopt_fuzzer(memopt-fuzz-sequence Inputs/Sequence.cpp LINK MemOptFuzz)

if(MEMOPT_SANITIZE)
  foreach(library MemOptMemDialect MemOptCollDialect MemOptFuzz)
    target_compile_options(${library} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  endforeach()
endif()
