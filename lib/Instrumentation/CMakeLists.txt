memopt_library(MemOptInstrumentation
  Checker.cpp
  Instrument.cpp
  Plan.cpp
  Predictions.cpp
  LINK MemOptFromMem MemOptRuntimeLibrary)
