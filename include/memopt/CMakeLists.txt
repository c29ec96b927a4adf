add_subdirectory(Conversion)
add_subdirectory(Dialect/Coll)
add_subdirectory(Dialect/Mem)
add_subdirectory(Pipelines)
