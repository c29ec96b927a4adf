add_library(MemOptPasses MODULE PassPlugin.cpp)
set_target_properties(MemOptPasses PROPERTIES DEFINE_SYMBOL "")
memopt_configure(MemOptPasses)
target_link_libraries(MemOptPasses PRIVATE MemOptDriver)

# Compiler caches know a compiler by its own file, so that must change with the passes.
add_custom_command(OUTPUT Stamp.cpp
  COMMAND ${CMAKE_COMMAND} -DPLUGIN=$<TARGET_FILE:MemOptPasses> -DOUTPUT=Stamp.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/Stamp.cmake
  DEPENDS MemOptPasses Stamp.cmake)
add_library(MemOptStamp OBJECT Stamp.cpp)

# The plugin works only in the clang that shares our libLLVM.
file(REAL_PATH ${MEMOPT_CLANG} clang)
cmake_path(GET clang PARENT_PATH clang_folder)
file(RELATIVE_PATH plugin_folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
function(memopt_compiler name clang_name)
  add_executable(${name} mem-cc.cpp)
  target_compile_definitions(${name} PRIVATE
    MEMOPT_CLANG="${clang_folder}/${clang_name}"
    MEMOPT_PASS_PLUGIN="${plugin_folder}/$<TARGET_FILE_NAME:MemOptPasses>")
  target_link_libraries(${name} PRIVATE MemOptCompiler MemOptStamp)
endfunction()
memopt_compiler(mem-cc clang)
memopt_compiler(mem-c++ clang++)
