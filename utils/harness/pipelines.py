"""The flags of clang and mem-opt that make up the pipelines under test."""

FRONT_END = ["-O2", "-Xclang", "-disable-llvm-passes"]
# FastISel miscompiles some casts that forwarding between types can make.
PLAIN = ["-O0", "-mllvm", "-fast-isel=0"]

ENCODE, DECODE, OPTIMIZE = "--convert-llvm-to-mem", "--convert-mem-to-llvm", "--mem-optimize"
STRUCTURIZE, DESTRUCTURIZE = "--mem-structurize", "--mem-destructurize"
INSTRUMENT = "--mem-instrument"
STOCK = ["--cse", "--canonicalize"]
THROUGH_SCF = [ENCODE, STRUCTURIZE, *STOCK, DESTRUCTURIZE, DECODE]
