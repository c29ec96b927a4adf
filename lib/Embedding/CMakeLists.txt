# What a program that holds modules, such as the Python package, needs beside the passes.
memopt_library(MemOptEmbedding
  Files.cpp
  Pipeline.cpp
  LINK MemOptDriver MemOptExecutionEngine)
