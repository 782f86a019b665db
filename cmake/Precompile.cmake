# Parsing LLVM's and the standard library's headers is over half of the time that
# most files take to compile, so each group of targets parses them once. Files
# still include what they use: scripts/lint reads them without these.

# A target that has only the headers. Others share them with use_headers.
function(add_headers name)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(${name} OBJECT ${source})
  target_link_libraries(${name} PRIVATE footfall_llvm_headers)
  list(TRANSFORM ARGN REPLACE "(.+)" "<\\1>")
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()

function(use_headers name)
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} REUSE_FROM ${name})
    # CMake gives an executable -fPIE, and clang wants the headers' own -fPIC.
    target_compile_options(${target} PRIVATE -fPIC)
  endforeach()
endfunction()

add_headers(footfall_support_headers
  cmath deque functional future map numeric optional queue set variant
  llvm/ADT/DenseSet.h llvm/ADT/MapVector.h llvm/ADT/SetVector.h
  llvm/ADT/StringExtras.h llvm/ADT/StringSet.h llvm/Support/Error.h
  llvm/Support/FileSystem.h llvm/Support/FormatVariadic.h llvm/Support/JSON.h
  llvm/Support/MemoryBuffer.h llvm/Support/Parallel.h llvm/Support/Path.h)
