add_layer(names
  SOURCES Ada.cpp Fortran.cpp MatchingNames.cpp Rust.cpp ShortNames.cpp SourceNames.cpp
  USES footfall_llvm_support LLVMDemangle)
target_include_directories(footfall_names PRIVATE ${PROJECT_SOURCE_DIR})
