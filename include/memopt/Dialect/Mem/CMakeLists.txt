add_subdirectory(IR)
