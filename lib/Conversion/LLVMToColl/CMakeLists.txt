memopt_library(MemOptLLVMToColl
  Addresses.cpp
  Closures.cpp
  Containers.cpp
  Elements.cpp
  Folds.cpp
  Functions.cpp
  Interface.cpp
  LLVMToColl.cpp
  Layouts.cpp
  Plan.cpp
  Prepare.cpp
  Rewriter.cpp
  Uses.cpp
  Variables.cpp
  LINK MemOptAnalysis MemOptCollToLLVM MemOptTarget MemOptSupport)
target_include_directories(MemOptLLVMToColl PRIVATE ${PROJECT_SOURCE_DIR}/lib)
