memopt_library(MemOptSupport ModulePass.cpp)
