add_subdirectory(CollToLLVM)
add_subdirectory(FromMem)
add_subdirectory(Structurize)
add_subdirectory(ToMem)
