add_library(MemOptPasses MODULE PassPlugin.cpp)
set_target_properties(MemOptPasses PROPERTIES DEFINE_SYMBOL "")
memopt_configure(MemOptPasses)
target_link_libraries(MemOptPasses PRIVATE MemOptPipelines)

# Loading libMLIR takes about as long as clang takes for a small file. So the plugin holds the few
# parts of MLIR that it uses, and exports one symbol, which leaves the dynamic loader little to do.
set(archives
  MLIRAffineToStandard MLIRArithToLLVM MLIRBuiltinToLLVMIRTranslation MLIRControlFlowToLLVM
  MLIRControlFlowToSCF MLIRFuncInlinerExtension MLIRFuncToLLVM MLIRIndexToLLVM
  MLIRLLVMIRToLLVMTranslation MLIRLLVMToLLVMIRTranslation MLIRMathToLLVM MLIRMemRefToLLVM
  MLIRReconcileUnrealizedCasts MLIRSCFToControlFlow MLIRTransforms MLIRUBToLLVM)
if(NOT MEMOPT_SANITIZE)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/PassPlugin.map)
  set_target_properties(MemOptPasses PROPERTIES
    MEMOPT_MLIR_ARCHIVES "${archives}" LINK_DEPENDS ${exports})
  target_link_options(MemOptPasses PRIVATE
    LINKER:--version-script=${exports} LINKER:--gc-sections LINKER:-z,defs)
endif()

# Compiler caches know a compiler by its own file, so that must change with the passes.
add_custom_command(OUTPUT Stamp.cpp
  COMMAND ${CMAKE_COMMAND} -DPLUGIN=$<TARGET_FILE:MemOptPasses> -DOUTPUT=Stamp.cpp
    -DFRONTEND=$<TARGET_FILE:MemOptFrontend> -P ${CMAKE_CURRENT_SOURCE_DIR}/Stamp.cmake
  DEPENDS MemOptPasses MemOptFrontend Stamp.cmake)
add_library(MemOptStamp OBJECT Stamp.cpp)

# A library for LD_PRELOAD. Programs that know nothing of LLVM may load it too, so it links none, and
# has no sanitizers.
function(memopt_hook name source link_options)
  add_library(${name} MODULE ${source})
  set_target_properties(${name} PROPERTIES DEFINE_SYMBOL "" CXX_VISIBILITY_PRESET hidden
    COMPILE_OPTIONS $<TARGET_PROPERTY:MemOptOptions,INTERFACE_COMPILE_OPTIONS>
    LINK_OPTIONS ${link_options})
  target_include_directories(${name} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_compile_definitions(${name} PRIVATE LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
endfunction()

# The functions of clang and LLVM come from the process that calls this one.
memopt_hook(MemOptDriverHook DriverHook.cpp LINKER:-z,lazy)
target_include_directories(MemOptDriverHook PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(MemOptDriverHook SYSTEM PRIVATE ${MEMOPT_CLANG_HEADERS})

memopt_hook(MemOptLTOHook LTOHook.cpp LINKER:-z,defs)
target_compile_definitions(MemOptLTOHook PRIVATE
  MEMOPT_LIBLLVM="$<TARGET_SONAME_FILE_NAME:LLVM>"
  MEMOPT_PASS_PLUGIN="$<TARGET_FILE_NAME:MemOptPasses>")
target_sources(MemOptLTOHook PRIVATE Stamp.cpp)
add_dependencies(MemOptLTOHook MemOptStamp)

# The plugin works only in the clang that shares our libLLVM.
file(REAL_PATH ${MEMOPT_CLANG} clang)
file(STRINGS ${clang} shared_driver REGEX "^libclang-cpp" LIMIT_COUNT 1)
if(NOT shared_driver)
  message(FATAL_ERROR "mem-cc needs a clang that links the shared libclang-cpp, but ${clang} does "
    "not. Build it with -DCLANG_LINK_CLANG_DYLIB=ON.")
endif()
cmake_path(GET clang PARENT_PATH clang_folder)
file(RELATIVE_PATH plugin_folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
function(memopt_compiler name clang_name)
  add_executable(${name} mem-cc.cpp)
  target_compile_definitions(${name} PRIVATE
    MEMOPT_CLANG="${clang_folder}/${clang_name}"
    MEMOPT_DRIVER_HOOK="${plugin_folder}/$<TARGET_FILE_NAME:MemOptDriverHook>"
    MEMOPT_PASS_PLUGIN="${plugin_folder}/$<TARGET_FILE_NAME:MemOptPasses>"
    MEMOPT_FRONTEND="${plugin_folder}/$<TARGET_FILE_NAME:MemOptFrontend>"
    MEMOPT_LTO_HOOK="${plugin_folder}/$<TARGET_FILE_NAME:MemOptLTOHook>"
    MEMOPT_HEADERS="${plugin_folder}/memopt/include")
  target_link_libraries(${name} PRIVATE MemOptCompiler MemOptStamp)
  add_dependencies(${name} MemOptDriverHook MemOptLTOHook)
endfunction()
memopt_compiler(mem-cc clang)
memopt_compiler(mem-c++ clang++)
