memopt_library(MemOptAnalysis
  Addresses.cpp
  AliasAnalysis.cpp
  AliasQueries.cpp
  AsyncAccesses.cpp
  Behavior.cpp
  CallBehavior.cpp
  Components.cpp
  Cost.cpp
  EndlessLoops.cpp
  Explain.cpp
  Fields.cpp
  IndexRanges.cpp
  Layout.cpp
  LibraryModels.cpp
  MergePartitions.cpp
  ModRef.cpp
  ModRefQueries.cpp
  NaiveSolver.cpp
  Offsets.cpp
  OpConstraints.cpp
  Origins.cpp
  Partitions.cpp
  PointsTo.cpp
  Problem.cpp
  Reach.cpp
  RegisterPressure.cpp
  Solver.cpp
  SourceNames.cpp
  StoredPointers.cpp
  Symbols.cpp
  Tbaa.cpp
  WidenCycles.cpp
  Wrappers.cpp
  LINK MemOptMemDialect)

# Its table opens two enums whose names `Behavior` uses too.
set_source_files_properties(LibraryModels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
