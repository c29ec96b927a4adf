# mem-cc starts once for each file of a build. Loading libLLVM would take longer than all that
# it does, so it links the little that it needs.
add_library(MemOptCompiler STATIC
  Arguments.cpp
  CompilerMain.cpp
  IRFiles.cpp
  Jobs.cpp
  OldOutputs.cpp
  Processes.cpp)
target_include_directories(MemOptCompiler PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_include_directories(MemOptCompiler SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_options(MemOptCompiler PUBLIC
  $<TARGET_PROPERTY:MemOptOptions,INTERFACE_COMPILE_OPTIONS>)
target_link_libraries(MemOptCompiler PUBLIC LLVMBitstreamReader LLVMSupport LLVMTargetParser)
target_link_options(MemOptCompiler INTERFACE LINKER:--as-needed)
# So would loading libstdc++, unless the sanitizers need that anyway.
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" MEMOPT_HAVE_STATIC_LIBSTDCXX)
if(MEMOPT_HAVE_STATIC_LIBSTDCXX AND NOT MEMOPT_SANITIZE)
  target_link_options(MemOptCompiler INTERFACE -static-libstdc++ -static-libgcc)
endif()
