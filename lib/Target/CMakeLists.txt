memopt_library(MemOptTarget
  LLVMIR/Detect.cpp
  LLVMIR/Export.cpp
  LLVMIR/Guard.cpp
  LLVMIR/Import.cpp)
