find_package(GTest REQUIRED CONFIG)
find_package(rapidcheck REQUIRED CONFIG)

add_executable(footfall_unit_tests EXCLUDE_FROM_ALL
  unit/AssemblerTest.cpp
  unit/DecodeTest.cpp
  unit/DiffTest.cpp
  unit/FileFormatTest.cpp
  unit/FlowSolverTest.cpp
  unit/FoldingTest.cpp
  unit/GraphTrimTest.cpp
  unit/HistogramTest.cpp
  unit/LoopDepthsTest.cpp
  unit/NamesTest.cpp
  unit/SourceNamesTest.cpp
  unit/TimelineTest.cpp
  unit/UnitMetadataTest.cpp
  unit/UnitsTest.cpp
  unit/UnwindTest.cpp)
target_link_libraries(footfall_unit_tests PRIVATE
  footfall_report footfall_rewrite GTest::gtest_main rapidcheck)
set_target_properties(footfall_unit_tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY unit)

# Here it only replays files. scripts/fuzz builds it with coverage and sanitizers.
add_executable(footfall_fuzz_reader EXCLUDE_FROM_ALL fuzz/FuzzReader.cpp)
target_link_libraries(footfall_fuzz_reader PRIVATE footfall_export footfall_report)
target_link_options(footfall_fuzz_reader PRIVATE -fsanitize=fuzzer)

add_custom_target(test-programs
  DEPENDS footfall_unit_tests footfall_fuzz_reader)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
