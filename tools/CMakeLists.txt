# One library for each folder. Each depends only on those above it.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES")
  list(TRANSFORM layer_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/tools/${name}/)
  add_library(footfall_${name} STATIC ${layer_SOURCES})
  target_include_directories(footfall_${name} PUBLIC ${PROJECT_SOURCE_DIR}/tools)
  target_link_libraries(footfall_${name} PUBLIC ${layer_USES})
  use_headers(footfall_support_headers footfall_${name})
endfunction()

add_subdirectory(names)
add_layer(trace
  SOURCES
    Addresses.cpp
    Chunks.cpp
    Events.cpp
    LiveImage.cpp
    MergedReader.cpp
    MergedWriter.cpp
    OldImages.cpp
    Reader.cpp
    Interval.cpp
    Records.cpp
    Rings.cpp
    Source.cpp
    UnitInfo.cpp
  USES footfall_metadata footfall_llvm_support zstd::libzstd_shared)
add_layer(object
  SOURCES DebugFile.cpp ElfFile.cpp MappedFiles.cpp Program.cpp SharedEntries.cpp
    Sources.cpp
  USES footfall_metadata footfall_names LLVMDebugInfoDWARF LLVMObject)
add_subdirectory(rewrite)
add_layer(code SOURCES Binary.cpp USES footfall_rewrite)
add_layer(profile
  SOURCES
    Blocks.cpp
    Branches.cpp
    Builder.cpp
    Catalog.cpp
    CoarseContexts.cpp
    DivertedCalls.cpp
    EarlierCalls.cpp
    FlowSolver.cpp
    GraphCycles.cpp
    LineCounts.cpp
    Metrics.cpp
    Placement.cpp
    Preorder.cpp
    Renumber.cpp
    Sum.cpp
    Tracks.cpp
    Heap.cpp
    Unfold.cpp
    Waits.cpp
    Values.cpp
    addresses/Joining.cpp
    addresses/Matcher.cpp
    addresses/ProbeTime.cpp
    addresses/Sharing.cpp
    addresses/Stacks.cpp
    light/BodyIndex.cpp
    light/StackPaths.cpp
  USES footfall_trace footfall_names)
find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
add_layer(import
  SOURCES
    Callgrind.cpp
    CallgrindFile.cpp
    Draft.cpp
    Folded.cpp
    FunctionCheck.cpp
    Gmon.cpp
    GmonFile.cpp
    GperftoolsFile.cpp
    GprofText.cpp
    Gzip.cpp
    Import.cpp
    PalmEmulator.cpp
    Perf.cpp
    PerfSamples.cpp
    PerfScript.cpp
    Pprof.cpp
    PprofFile.cpp
    Text.cpp
  USES footfall_object footfall_profile ZLIB::ZLIB)
target_include_directories(footfall_import SYSTEM PRIVATE
  ${PROTOZERO_INCLUDE_DIR})
add_layer(analysis
  SOURCES
    advice/Advice.cpp
    advice/OnCompiler.cpp
    advice/OnLibraries.cpp
    diff/Diff.cpp
    diff/DiffBuilds.cpp
    diff/DiffAlignment.cpp
    diff/DiffCaveats.cpp
    diff/DiffGate.cpp
    diff/DiffLines.cpp
    diff/DiffPaths.cpp
    diff/Matching.cpp
    diff/Unify.cpp
    filter/Choice.cpp
    filter/Filter.cpp
    filter/Inlined.cpp
    filter/Templates.cpp
    graph/CallGraph.cpp
    graph/GraphTrim.cpp
    growth/Growth.cpp
    growth/Order.cpp
    source/Annotation.cpp
    source/Assembly.cpp
    source/Bodies.cpp
    source/LineCosts.cpp
    source/Lines.cpp
    source/Loops.cpp
    source/Sites.cpp
    source/Sources.cpp
    timeline/Durations.cpp
    timeline/EventTotals.cpp
    timeline/Folding.cpp
    timeline/Histogram.cpp
    timeline/RangeProfile.cpp
    timeline/Replay.cpp
    timeline/TimedCalls.cpp
    timeline/VisibleCalls.cpp
    totals/Figures.cpp
    totals/Flat.cpp
    totals/Groups.cpp
    totals/Labels.cpp
    totals/Lookup.cpp
    totals/Ranks.cpp
    totals/Search.cpp
    totals/Stalls.cpp
    heap/HeapPlot.cpp
    heap/HeapSites.cpp
    totals/Levels.cpp
    totals/Threads.cpp
    totals/UserCode.cpp
    threads/Locks.cpp
    threads/Parallelism.cpp
    threads/Waiting.cpp
    tree/CallTree.cpp
    tree/TreeTrim.cpp
  USES footfall_code footfall_profile)
add_layer(input
  SOURCES
    CodeReader.cpp
    Executable.cpp
    Gperftools.cpp
    Inputs.cpp
    Job.cpp
    Load.cpp
    Members.cpp
    Merge.cpp
    SourceCopies.cpp
    perf/Binaries.cpp
    perf/PerfData.cpp
    perf/PerfFile.cpp
    perf/Samples.cpp
    perf/SymbolLists.cpp
    perf/Unwinder.cpp
  USES footfall_analysis footfall_import footfall_rewrite)
target_include_directories(footfall_input SYSTEM PRIVATE
  ${PROTOZERO_INCLUDE_DIR})
add_layer(report
  SOURCES
    advice/AdviceView.cpp
    advice/AdviceWords.cpp
    diff/DiffCases.cpp
    diff/DiffDetail.cpp
    diff/DiffFigures.cpp
    diff/DiffJson.cpp
    diff/DiffVerdicts.cpp
    diff/DiffView.cpp
    diff/DiffWriter.cpp
    format/Amounts.cpp
    format/Columns.cpp
    format/Margins.cpp
    format/Sampling.cpp
    format/Heap.cpp
    format/Summary.cpp
    format/Waits.cpp
    format/Table.cpp
    format/Units.cpp
    growth/GrowthJson.cpp
    growth/GrowthView.cpp
    json/AnnotateJson.cpp
    json/FunctionJson.cpp
    json/Json.cpp
    json/JsonFields.cpp
    json/ReplayJson.cpp
    json/HeapJson.cpp
    json/ThreadsJson.cpp
    json/TimelineJson.cpp
    views/Annotate.cpp
    views/AssemblyView.cpp
    views/DurationsView.cpp
    views/FlatView.cpp
    views/FunctionView.cpp
    views/GraphView.cpp
    views/GroupsView.cpp
    views/RanksView.cpp
    views/ReplayView.cpp
    views/HeapView.cpp
    views/LocksView.cpp
    views/ParallelismView.cpp
    views/ThreadsView.cpp
    views/TreeView.cpp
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
    LlvmSample.cpp
    Parts.cpp
    Pprof.cpp
    Speedscope.cpp
    Stacks.cpp
    Vcg.cpp
  USES footfall_object footfall_report ZLIB::ZLIB)
target_include_directories(footfall_export SYSTEM PRIVATE
  ${PROTOZERO_INCLUDE_DIR})
add_subdirectory(run)
add_subdirectory(viewer)

find_package(CLI11 REQUIRED CONFIG)
add_executable(footfall
  cli/Main.cpp
  cli/Parser.cpp
  cli/commands/AdviseCommand.cpp
  cli/commands/AnnotateCommand.cpp
  cli/commands/DiffCommand.cpp
  cli/commands/ExportCommand.cpp
  cli/commands/ExportFormats.cpp
  cli/commands/FunctionCommand.cpp
  cli/commands/GrowthCommand.cpp
  cli/commands/InstrumentCommand.cpp
  cli/commands/MergeCommand.cpp
  cli/commands/OutputFile.cpp
  cli/commands/ReplayCommand.cpp
  cli/commands/ReportCommand.cpp
  cli/commands/RunCommand.cpp
  cli/commands/RunningProfile.cpp
  cli/commands/TopCommand.cpp
  cli/commands/ViewCommand.cpp
  cli/help/Completion.cpp
  cli/help/Manual.cpp
  cli/help/SharedFiles.cpp
  cli/options/GrowthOptions.cpp
  cli/options/InputOptions.cpp
  cli/options/ProgressLine.cpp
  cli/options/Rewriting.cpp
  cli/options/SharedOptions.cpp
  cli/options/TimelineOptions.cpp
  cli/options/ViewerOptions.cpp)
target_link_libraries(footfall PRIVATE
  footfall_export footfall_input footfall_report footfall_retired
  footfall_rewrite footfall_run footfall_viewer CLI11::CLI11)
use_headers(footfall_support_headers footfall)
set_target_properties(footfall PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS footfall)
