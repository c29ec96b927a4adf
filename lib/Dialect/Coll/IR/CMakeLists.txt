memopt_library(MemOptCollDialect
  BufferOps.cpp
  Canonicalize.cpp
  CollDialect.cpp
  CollOps.cpp
  CollTypes.cpp
  LoopOps.cpp
  OrderOps.cpp
  Path.cpp
  PathSyntax.cpp
  LINK MemOptUtils)
