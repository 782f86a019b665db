cmake_minimum_required(VERSION 3.25)
project(Footfall VERSION 0.1.0 LANGUAGES C CXX ASM)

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

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(zstd REQUIRED CONFIG)

add_library(footfall_llvm_headers INTERFACE)
target_include_directories(footfall_llvm_headers SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS})

add_library(footfall_llvm_support INTERFACE)
target_link_libraries(footfall_llvm_support INTERFACE
  footfall_llvm_headers LLVMSupport)
# LLVM's libraries name dependencies, such as Z3, that these programs never use.
target_link_options(footfall_llvm_support INTERFACE
  LINKER:--as-needed,--gc-sections)

# The build tree has the same shape as an installed one.
set(FOOTFALL_PRIVATE_DIR ${PROJECT_BINARY_DIR}/lib/footfall)
file(MAKE_DIRECTORY ${FOOTFALL_PRIVATE_DIR})

add_subdirectory(runtime)
add_subdirectory(runtime/audit)
add_subdirectory(pass)
add_subdirectory(driver)
add_subdirectory(tools)
if(FOOTFALL_TESTS)
  add_subdirectory(test)
endif()
