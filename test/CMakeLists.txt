find_package(GTest REQUIRED CONFIG)
find_package(rapidcheck REQUIRED CONFIG)

add_executable(footfall_unit_tests EXCLUDE_FROM_ALL
  unit/AssemblerTest.cpp
  unit/DecodeTest.cpp
  unit/DiffTest.cpp
  unit/FileFormatTest.cpp
  unit/FlowSolverTest.cpp
  unit/GrowthTest.cpp
  unit/FoldingTest.cpp
  unit/GraphTrimTest.cpp
  unit/HistogramTest.cpp
  unit/LoopDepthsTest.cpp
  unit/NamesTest.cpp
  unit/SourceNamesTest.cpp
  unit/TimelineTest.cpp
  unit/UnitMetadataTest.cpp
  unit/UnitsTest.cpp
  unit/UnwindTest.cpp
  unit/ViewsTest.cpp)
target_link_libraries(footfall_unit_tests PRIVATE
  footfall_report footfall_rewrite GTest::gtest_main rapidcheck)
use_headers(footfall_support_headers footfall_unit_tests)
set_target_properties(footfall_unit_tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY unit)

add_custom_target(test-programs DEPENDS footfall_unit_tests)

# Here they only replay files. scripts/fuzz builds them with coverage and sanitizers.
function(add_fuzzer name source)
  add_executable(footfall_fuzz_${name} EXCLUDE_FROM_ALL fuzz/${source})
  target_link_libraries(footfall_fuzz_${name} PRIVATE ${ARGN})
  target_link_options(footfall_fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(test-programs footfall_fuzz_${name})
endfunction()
add_fuzzer(reader FuzzReader.cpp footfall_export footfall_report)
add_fuzzer(import FuzzImport.cpp footfall_import)
add_fuzzer(merged FuzzMerged.cpp footfall_trace)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
