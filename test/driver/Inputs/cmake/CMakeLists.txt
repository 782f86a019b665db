# Runs a check while it configures, and uses what CMake has to find out about a
# compiler: link-time optimisation, precompiled headers and run paths.
cmake_minimum_required(VERSION 3.25)
project(Each C)

include(CheckCSourceRuns)
check_c_source_runs("int main(void) { return 0; }" RUNS)
if(NOT RUNS)
  message(FATAL_ERROR "The check did not run")
endif()
include(CheckIPOSupported)
check_ipo_supported()
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)

add_library(each_static STATIC ../library.c)
add_library(each_shared SHARED ../library.c)
foreach(kind static shared)
  add_executable(${kind} ../user.c)
  target_link_libraries(${kind} each_${kind})
endforeach()
target_precompile_headers(static PRIVATE <stddef.h>)
set_target_properties(shared PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS each_shared static shared)
