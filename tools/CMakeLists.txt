# One library for each folder. Each depends only on those above it.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES")
  list(TRANSFORM layer_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/tools/${name}/)
  add_library(footfall_${name} STATIC ${layer_SOURCES})
  target_include_directories(footfall_${name} PUBLIC ${PROJECT_SOURCE_DIR}/tools)
  target_link_libraries(footfall_${name} PUBLIC ${layer_USES})
endfunction()

add_subdirectory(names)
add_layer(trace
  SOURCES
    Chunks.cpp
    Events.cpp
    LiveFile.cpp
    MergedReader.cpp
    MergedWriter.cpp
    OldImages.cpp
    Reader.cpp
    Records.cpp
    Rings.cpp
    Source.cpp
    UnitInfo.cpp
  USES footfall_metadata footfall_llvm_support zstd::libzstd_shared)
add_subdirectory(rewrite)
add_layer(profile
  SOURCES
    Blocks.cpp
    Branches.cpp
    Builder.cpp
    Catalog.cpp
    DivertedCalls.cpp
    FlowSolver.cpp
    LineCounts.cpp
    Placement.cpp
    Preorder.cpp
    Sum.cpp
    Tracks.cpp
  USES footfall_trace footfall_names)
find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
add_layer(import
  SOURCES
    Callgrind.cpp
    CallgrindFile.cpp
    Cycles.cpp
    Draft.cpp
    Folded.cpp
    FunctionCheck.cpp
    Gmon.cpp
    GmonFile.cpp
    GprofText.cpp
    Gzip.cpp
    Import.cpp
    PalmEmulator.cpp
    Pprof.cpp
    PprofFile.cpp
    Text.cpp
    Unfold.cpp
  USES footfall_profile ZLIB::ZLIB)
target_include_directories(footfall_import SYSTEM PRIVATE
  ${PROTOZERO_INCLUDE_DIR})
add_layer(analysis
  SOURCES
    Annotation.cpp
    ArcsAround.cpp
    CallGraph.cpp
    CalleeTree.cpp
    CallerTree.cpp
    Choice.cpp
    Diff.cpp
    DiffAlignment.cpp
    DiffCaveats.cpp
    DiffGate.cpp
    DiffLines.cpp
    DiffTree.cpp
    Durations.cpp
    EventTotals.cpp
    Figure.cpp
    Filter.cpp
    Flat.cpp
    Folding.cpp
    GraphTrim.cpp
    Groups.cpp
    Histogram.cpp
    Inlined.cpp
    Labels.cpp
    LineCosts.cpp
    Lines.cpp
    Lookup.cpp
    Matching.cpp
    MatchingNames.cpp
    Names.cpp
    RangeProfile.cpp
    Ranks.cpp
    Replay.cpp
    Sources.cpp
    Stalls.cpp
    Threads.cpp
    TimedCalls.cpp
    Tree.cpp
    TreeTrim.cpp
    VisibleCalls.cpp
  USES footfall_profile)
add_layer(input
  SOURCES
    Executable.cpp
    Inputs.cpp
    Job.cpp
    Load.cpp
    Members.cpp
    Merge.cpp
    SourceCopies.cpp
  USES footfall_analysis footfall_import footfall_rewrite)
add_layer(report
  SOURCES
    Annotate.cpp
    AnnotateJson.cpp
    Columns.cpp
    DiffDetail.cpp
    DiffFigures.cpp
    DiffJson.cpp
    DiffView.cpp
    DiffWriter.cpp
    DurationsView.cpp
    FlatView.cpp
    FunctionJson.cpp
    FunctionView.cpp
    GraphView.cpp
    GroupsView.cpp
    Json.cpp
    JsonFields.cpp
    Margins.cpp
    RanksView.cpp
    ReplayJson.cpp
    ReplayView.cpp
    Summary.cpp
    Table.cpp
    ThreadsView.cpp
    TimelineJson.cpp
    TreeView.cpp
    Units.cpp
  USES footfall_analysis)
add_layer(export
  SOURCES
    Addresses.cpp
    Callgrind.cpp
    Chrome.cpp
    Csv.cpp
    Dot.cpp
    Drawing.cpp
    Folded.cpp
    Gprof.cpp
    GzipStream.cpp
    Lcov.cpp
    Parts.cpp
    Pprof.cpp
    Speedscope.cpp
    Stacks.cpp
    Vcg.cpp
  USES footfall_report footfall_rewrite ZLIB::ZLIB)
target_include_directories(footfall_export SYSTEM PRIVATE
  ${PROTOZERO_INCLUDE_DIR})
add_subdirectory(run)
add_subdirectory(viewer)

find_package(CLI11 REQUIRED CONFIG)
add_executable(footfall
  cli/AnnotateCommand.cpp
  cli/Completion.cpp
  cli/DiffCommand.cpp
  cli/ExportCommand.cpp
  cli/ExportFormats.cpp
  cli/FunctionCommand.cpp
  cli/HugePages.cpp
  cli/InputOptions.cpp
  cli/InstrumentCommand.cpp
  cli/LiveFile.cpp
  cli/Main.cpp
  cli/Manual.cpp
  cli/MergeCommand.cpp
  cli/OutputFile.cpp
  cli/Parser.cpp
  cli/ProgressLine.cpp
  cli/ReplayCommand.cpp
  cli/ReportCommand.cpp
  cli/Rewriting.cpp
  cli/RunCommand.cpp
  cli/SharedFiles.cpp
  cli/SharedOptions.cpp
  cli/TimelineOptions.cpp
  cli/TopCommand.cpp
  cli/ViewCommand.cpp
  cli/ViewerOptions.cpp)
target_link_libraries(footfall PRIVATE
  footfall_export footfall_input footfall_report footfall_retired
  footfall_rewrite footfall_run footfall_viewer CLI11::CLI11)
# See cli/HugePages.cpp.
target_link_options(footfall PRIVATE
  LINKER:--wrap=_Znwm,--wrap=_ZnwmSt11align_val_t)
set_target_properties(footfall PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS footfall)
