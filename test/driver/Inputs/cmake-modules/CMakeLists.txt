cmake_minimum_required(VERSION 3.25...4.2)
project(Modules CXX)
set(CMAKE_CXX_STANDARD 20)

add_executable(prog main.cpp)
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.28)
  target_sources(prog PRIVATE FILE_SET CXX_MODULES FILES shapes.cppm)
  target_compile_definitions(prog PRIVATE HAS_MODULE)
endif()
