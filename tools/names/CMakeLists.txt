add_layer(names
  SOURCES Ada.cpp Fortran.cpp SourceNames.cpp
  USES footfall_llvm_support LLVMDemangle)
