memopt_library(MemOptLLVMToColl
  Analysis/Addresses.cpp
  Analysis/Containers.cpp
  Analysis/FieldLayouts.cpp
  Analysis/MemberCalls.cpp
  Analysis/Plan.cpp
  Analysis/Uses.cpp
  LLVMToColl.cpp
  Prepare/Closures.cpp
  Prepare/Prepare.cpp
  Rewrite/Elements.cpp
  Rewrite/Folds.cpp
  Rewrite/Functions.cpp
  Rewrite/Rewriter.cpp
  Rewrite/Variables.cpp
  LINK MemOptCollTransforms MemOptRuntimeLibrary)
