# LLVM's symbols come from the compiler that loads the plugin.
add_library(footfall_pass MODULE
  CallProbes.cpp
  CallSites.cpp
  EdgeProbes.cpp
  Entries.cpp
  EventProbes.cpp
  Events.cpp
  FlowGraph.cpp
  Frequencies.cpp
  Instrument.cpp
  LibraryStubs.cpp
  Metadata.cpp
  Notifications.cpp
  Plugin.cpp
  Plumbing.cpp
  ProbeBuilder.cpp
  Resumptions.cpp
  Selection.cpp
  SlotParameters.cpp
  Unit.cpp)
target_link_libraries(footfall_pass PRIVATE footfall_compat footfall_metadata)
set_target_properties(footfall_pass PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${FOOTFALL_PRIVATE_DIR})
install(TARGETS footfall_pass DESTINATION lib/footfall)
