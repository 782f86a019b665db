add_layer(names
  SOURCES SourceNames.cpp
  USES footfall_llvm_support LLVMDemangle)
