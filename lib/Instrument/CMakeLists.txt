memopt_library(MemOptInstrument
  Instrument.cpp
  Plan.cpp
  Predictions.cpp
  Runtime.cpp
  LINK MemOptMemToLLVM MemOptSupport)
target_include_directories(MemOptInstrument PRIVATE
  ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/runtime)
add_dependencies(MemOptInstrument MemOptRuntime)
