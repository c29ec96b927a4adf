# A project of its own. docs/installing.md says how to build it.

cmake_minimum_required(VERSION 3.25)
project(SilentStores LANGUAGES CXX)

find_package(MemOpt REQUIRED)

add_executable(silent-opt SilentStores.cpp)
target_link_libraries(silent-opt PRIVATE MemOpt::MemOpt)
