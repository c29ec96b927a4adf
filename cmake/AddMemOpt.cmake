# The functions with which every folder declares its targets.

if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # A compiler allocates a lot, and runs a tenth faster if glibc's malloc keeps more freed blocks
  # and takes memory in huge pages.
  set(tunables tcache_count=65535 top_pad=0x2000000 mmap_threshold=0x2000000 hugetlb=1)
  list(TRANSFORM tunables PREPEND glibc.malloc.)
  list(JOIN tunables : tunables)
  set(CMAKE_CXX_COMPILER_LAUNCHER env GLIBC_TUNABLES=${tunables})
  find_program(MEMOPT_CCACHE ccache)
  if(MEMOPT_CCACHE)
    # ccache skips files that use a precompiled header unless it is told this much.
    list(APPEND CMAKE_CXX_COMPILER_LAUNCHER
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
      ${MEMOPT_CCACHE})
  endif()
endif()

# The flags and libraries of all our C++. Projects that use an installed copy get only what they need.
add_library(MemOptOptions INTERFACE)
target_include_directories(MemOptOptions INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/runtime/include>"
  $<INSTALL_INTERFACE:include>)
target_include_directories(MemOptOptions SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include;${MLIR_INCLUDE_DIRS};${LLVM_INCLUDE_DIRS}>")
# Code that chases pointers gains nothing from unrolling or from SLP, and builds faster without.
set(own_flags -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
  -fno-exceptions -fvisibility-inlines-hidden -fno-unroll-loops -fno-tree-slp-vectorize
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
target_compile_options(MemOptOptions INTERFACE "$<BUILD_INTERFACE:${own_flags}>"
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
target_compile_features(MemOptOptions INTERFACE cxx_std_20)
# A program or plugin may name archives in its MEMOPT_MLIR_ARCHIVES, to link those and not libMLIR.
set(archives $<TARGET_PROPERTY:MEMOPT_MLIR_ARCHIVES>)
target_link_libraries(MemOptOptions INTERFACE
  "$<BUILD_INTERFACE:${archives}>" $<$<NOT:$<BOOL:${archives}>>:MLIR> LLVM)

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld MEMOPT_HAVE_LLD)
if(MEMOPT_HAVE_LLD)
  add_link_options(-fuse-ld=lld)
endif()

add_custom_target(MemOptGenerated)
add_custom_target(MemOptReference)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(MemOptPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(MemOptPrecompiled PRIVATE MemOptOptions)
target_precompile_headers(MemOptPrecompiled PRIVATE ${CMAKE_CURRENT_LIST_DIR}/Precompiled.h)
add_dependencies(MemOptPrecompiled MemOptGenerated)

function(memopt_run_tablegen source output)
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE llvm_includes)
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  file(RELATIVE_PATH name ${PROJECT_BINARY_DIR} ${output})
  string(MAKE_C_IDENTIFIER ${name} name)
  set(depfile ${CMAKE_CURRENT_BINARY_DIR}/${name}.d)
  add_custom_command(OUTPUT ${output}
    COMMAND ${MEMOPT_TABLEGEN} ${ARGN} ${includes} ${llvm_includes}
      -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/${source}
      --write-if-changed -o ${output} -d ${depfile}
    DEPENDS ${source} DEPFILE ${depfile})
  add_custom_target(${name} DEPENDS ${output})
  set(tablegen_target ${name} PARENT_SCOPE)
endfunction()

# memopt_tablegen(<source.td> <output.inc> <mlir-tblgen flag>...)
function(memopt_tablegen source output)
  memopt_run_tablegen(${source} ${CMAKE_CURRENT_BINARY_DIR}/${output} ${ARGN})
  add_dependencies(MemOptGenerated ${tablegen_target})
endfunction()

# memopt_reference(<source.td> <page.md> <mlir-tblgen flag>...)
# Generates a page of docs/reference. `make docs` copies it there.
function(memopt_reference source page)
  memopt_run_tablegen(${source} ${PROJECT_BINARY_DIR}/reference/${page} ${ARGN})
  add_dependencies(MemOptReference ${tablegen_target})
endfunction()

# With CMAKE_UNITY_BUILD, a target is compiled as two texts, since `Value` and `Type` would be
# ambiguous in one that opens both LLVM's namespace and MLIR's.
function(memopt_group_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    set(group mlir)
    get_source_file_property(generated ${source} GENERATED)
    if(NOT generated)
      file(STRINGS ${source} opens_llvm REGEX "^using namespace llvm;")
      if(opens_llvm)
        set(group llvm)
      endif()
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Gives a target our flags, the generated headers and the precompiled one.
function(memopt_configure target)
  memopt_group_sources(${target})
  target_link_libraries(${target} PUBLIC MemOptOptions)
  target_precompile_headers(${target} REUSE_FROM MemOptPrecompiled)
  add_dependencies(${target} MemOptGenerated)
endfunction()

# memopt_library(<name> <source>... [LINK <library>...])
function(memopt_library name)
  cmake_parse_arguments(ARG "" "" LINK ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  memopt_configure(${name})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  set_property(GLOBAL APPEND PROPERTY MEMOPT_LIBRARIES ${name})
endfunction()

# memopt_tool(<name> <source>... [LINK <library>...])
function(memopt_tool name)
  cmake_parse_arguments(ARG "" "" LINK ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  # The precompiled header is built with -fPIC, and serves only code that is too.
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${name} PRIVATE -fPIC)
  memopt_configure(${name})
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
endfunction()

# memopt_inline_less(<target>...)
# Makes clang build the targets a sixth faster, and their code up to a tenth slower. -Os would do the
# same, but cannot use the precompiled header.
function(memopt_inline_less)
  foreach(target ${ARGN})
    target_compile_options(${target} PRIVATE
      "$<$<CXX_COMPILER_ID:Clang>:SHELL:-mllvm -inline-threshold=25 -mllvm -inlinehint-threshold=25>")
  endforeach()
endfunction()
