cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED ENV{CC} AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_C_COMPILER NAMES clang-19 clang-22 clang REQUIRED)
  find_program(CMAKE_CXX_COMPILER NAMES clang++-19 clang++-22 clang++ REQUIRED)
endif()
project(Footfall VERSION 0.1.0 LANGUAGES C CXX ASM)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "The runtime needs clang. Unset CC and CXX, or set them to "
    "clang and clang++, and start with an empty build directory.")
endif()

option(FOOTFALL_TESTS "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
add_compile_definitions(FOOTFALL_VERSION="${PROJECT_VERSION}")

# First, or LLVM defines some of its targets, which zstd 1.5.6 then refuses.
find_package(zstd REQUIRED CONFIG)
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-19 /usr/lib/llvm-22)
if(NOT LLVM_VERSION_MAJOR MATCHES "^(1[89]|2[012])$")
  message(FATAL_ERROR "Footfall needs LLVM 18 to 22, and found ${LLVM_VERSION}. "
    "Set LLVM_DIR to what 'llvm-config --cmakedir' prints for one of those.")
endif()
# Later versions deprecate calls whose replacements 18 does not have.
if(LLVM_VERSION_MAJOR GREATER 19)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-deprecated-declarations>)
endif()

add_library(footfall_llvm_headers INTERFACE)
target_include_directories(footfall_llvm_headers SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS})
if(LLVM_VERSION_MAJOR EQUAL 18)
  target_compile_options(footfall_llvm_headers INTERFACE
    "SHELL:-include ${PROJECT_SOURCE_DIR}/instrument/compat/LLVM18.h")
endif()

add_library(footfall_llvm_support INTERFACE)
target_link_libraries(footfall_llvm_support INTERFACE
  footfall_llvm_headers LLVMSupport)
# LLVM's libraries name dependencies, such as Z3, that these programs never use.
target_link_options(footfall_llvm_support INTERFACE
  LINKER:--as-needed,--gc-sections)

# The build tree has the same shape as an installed one.
set(FOOTFALL_PRIVATE_DIR ${PROJECT_BINARY_DIR}/lib/footfall)
file(MAKE_DIRECTORY ${FOOTFALL_PRIVATE_DIR})

include(cmake/Precompile.cmake)
add_subdirectory(runtime)
add_subdirectory(runtime/audit)
add_subdirectory(instrument/metadata)
add_subdirectory(pass)
add_subdirectory(driver)
add_subdirectory(tools)
include(cmake/Install.cmake)
include(cmake/Licences.cmake)
include(cmake/Package.cmake)
if(FOOTFALL_TESTS)
  add_subdirectory(test)
endif()
