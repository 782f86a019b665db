# LLVM's symbols come from the compiler that loads the plugin.
add_library(footfall_pass MODULE
  Instrument.cpp
  Plugin.cpp
  plan/CallSites.cpp
  plan/Deferral.cpp
  plan/Entries.cpp
  plan/Events.cpp
  plan/FlowGraph.cpp
  plan/Frequencies.cpp
  plan/Notifications.cpp
  plan/Plumbing.cpp
  plan/Remarks.cpp
  plan/Resumptions.cpp
  plan/Selection.cpp
  plan/ThreadSwitches.cpp
  probes/CallProbes.cpp
  probes/EdgeProbes.cpp
  probes/LightProbes.cpp
  probes/LockProbes.cpp
  probes/Lookups.cpp
  unit/LineTables.cpp
  unit/Metadata.cpp
  unit/Unit.cpp
  x86_64/EventProbes.cpp
  x86_64/FrameProbes.cpp
  x86_64/LibraryStubs.cpp
  x86_64/ProbeBuilder.cpp
  x86_64/SlotParameters.cpp)
target_include_directories(footfall_pass PRIVATE .)
target_link_libraries(footfall_pass PRIVATE footfall_metadata)
add_headers(footfall_ir_headers
  llvm/Analysis/LoopInfo.h llvm/Analysis/TargetTransformInfo.h
  llvm/IR/DebugInfoMetadata.h llvm/IR/IRBuilder.h llvm/IR/IntrinsicInst.h
  llvm/IR/Module.h llvm/IR/PassManager.h llvm/Transforms/Utils/BasicBlockUtils.h)
use_headers(footfall_ir_headers footfall_pass)
set_target_properties(footfall_pass PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${FOOTFALL_PRIVATE_DIR})
install(TARGETS footfall_pass DESTINATION lib/footfall)
