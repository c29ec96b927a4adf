add_subdirectory(Analysis)
add_subdirectory(Conversion/CollToLLVM)
add_subdirectory(Conversion/LLVMToMem)
add_subdirectory(Conversion/MemToLLVM)
add_subdirectory(Dialect/Coll)
add_subdirectory(Dialect/Mem)
add_subdirectory(Target)
# Last, since it links every library above.
add_subdirectory(Pipelines)
