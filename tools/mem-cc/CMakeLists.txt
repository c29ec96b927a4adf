add_library(MemOptPasses MODULE PassPlugin.cpp)
set_target_properties(MemOptPasses PROPERTIES DEFINE_SYMBOL "")
memopt_configure(MemOptPasses)
target_link_libraries(MemOptPasses PRIVATE MemOptPipelines)

# Compiler caches know a compiler by its own file, so that must change with the passes.
add_custom_command(OUTPUT Stamp.cpp
  COMMAND ${CMAKE_COMMAND} -DPLUGIN=$<TARGET_FILE:MemOptPasses> -DOUTPUT=Stamp.cpp
    -DFRONTEND=$<TARGET_FILE:MemOptFrontend> -P ${CMAKE_CURRENT_SOURCE_DIR}/Stamp.cmake
  DEPENDS MemOptPasses MemOptFrontend Stamp.cmake)
add_library(MemOptStamp OBJECT Stamp.cpp)

# Programs that know nothing of LLVM load this library too, so it links none, and has no sanitizers.
add_library(MemOptLTOHook MODULE LTOHook.cpp)
set_target_properties(MemOptLTOHook PROPERTIES DEFINE_SYMBOL "" CXX_VISIBILITY_PRESET hidden
  COMPILE_OPTIONS $<TARGET_PROPERTY:MemOptOptions,INTERFACE_COMPILE_OPTIONS>
  LINK_OPTIONS LINKER:-z,defs)
target_include_directories(MemOptLTOHook SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(MemOptLTOHook PRIVATE LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING
  MEMOPT_LIBLLVM="$<TARGET_SONAME_FILE_NAME:LLVM>"
  MEMOPT_PASS_PLUGIN="$<TARGET_FILE_NAME:MemOptPasses>")
target_sources(MemOptLTOHook PRIVATE Stamp.cpp)
target_link_libraries(MemOptLTOHook PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(MemOptLTOHook MemOptStamp)

# The plugin works only in the clang that shares our libLLVM.
file(REAL_PATH ${MEMOPT_CLANG} clang)
cmake_path(GET clang PARENT_PATH clang_folder)
file(RELATIVE_PATH plugin_folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
function(memopt_compiler name clang_name)
  add_executable(${name} mem-cc.cpp)
  target_compile_definitions(${name} PRIVATE
    MEMOPT_CLANG="${clang_folder}/${clang_name}"
    MEMOPT_PASS_PLUGIN="${plugin_folder}/$<TARGET_FILE_NAME:MemOptPasses>"
    MEMOPT_FRONTEND="${plugin_folder}/$<TARGET_FILE_NAME:MemOptFrontend>"
    MEMOPT_LTO_HOOK="${plugin_folder}/$<TARGET_FILE_NAME:MemOptLTOHook>"
    MEMOPT_HEADERS="${plugin_folder}/memopt/include")
  target_link_libraries(${name} PRIVATE MemOptCompiler MemOptStamp)
  add_dependencies(${name} MemOptLTOHook)
endfunction()
memopt_compiler(mem-cc clang)
memopt_compiler(mem-c++ clang++)
