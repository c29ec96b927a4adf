memopt_library(MemOptEmbedding
  Files.cpp
  LINK MemOptPipelines)
