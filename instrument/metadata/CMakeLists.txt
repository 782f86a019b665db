# It links none of LLVM: the pass gets that from the compiler that loads it.
add_library(footfall_metadata STATIC
  CodeFlags.cpp
  Compress.cpp
  Digest.cpp
  Encoder.cpp
  Packer.cpp
  Patterns.cpp)
target_include_directories(footfall_metadata PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(footfall_metadata
  PUBLIC footfall_formats footfall_llvm_headers
  PRIVATE zstd::libzstd_shared)

# For the wrappers and the tools, which have LLVM's libraries.
add_library(footfall_retired STATIC RetiredFiles.cpp)
target_include_directories(footfall_retired PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(footfall_retired PUBLIC footfall_llvm_support LLVMObject)
