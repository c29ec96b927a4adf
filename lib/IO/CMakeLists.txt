memopt_library(MemOptIO
  Bytecode.cpp
  Input.cpp
  LINK MemOptTargetLLVMIR)
