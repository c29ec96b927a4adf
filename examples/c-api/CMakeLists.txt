# A project of its own. docs/c-api.md says how to build it.

cmake_minimum_required(VERSION 3.25)
project(Aliases LANGUAGES C)

find_package(MemOpt REQUIRED)

add_executable(aliases aliases.c)
target_link_libraries(aliases PRIVATE MemOpt::C)
