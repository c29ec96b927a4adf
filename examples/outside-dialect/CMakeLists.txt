# A project of its own. docs/memref.md says how to build it.
cmake_minimum_required(VERSION 3.25)
project(Cells LANGUAGES CXX)

find_package(MemOpt REQUIRED)

add_executable(cell-opt Cells.cpp)
target_link_libraries(cell-opt PRIVATE MemOpt::MemOpt)
