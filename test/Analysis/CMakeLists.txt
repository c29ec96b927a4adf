memopt_tool(memopt-test-alias-analysis Inputs/AliasAnalysis.cpp LINK MemOptAnalysis)
memopt_tool(memopt-test-cost Inputs/Cost.cpp LINK MemOptAnalysis)
memopt_tool(memopt-test-disjoint-pairs Inputs/DisjointPairs.cpp LINK MemOptToMem MemOptIO)
