# The formats, which every other part depends on.
add_library(footfall_formats INTERFACE)
target_include_directories(footfall_formats INTERFACE include)

# The kernel's list of system calls, for the options that name them.
find_file(FOOTFALL_SYSCALL_HEADER asm/unistd_64.h REQUIRED)
file(STRINGS ${FOOTFALL_SYSCALL_HEADER} system_calls REGEX "^#define __NR_")
list(TRANSFORM system_calls REPLACE
  "#define __NR_([a-z0-9_]+) ([0-9]+)" "SYSTEM_CALL(\"\\1\", \\2)")
list(JOIN system_calls "\n" system_calls)
file(CONFIGURE OUTPUT SystemCalls.def CONTENT "${system_calls}\n")

# Probes keep the program's vector registers because this code uses none. C and
# Ada programs link it, so it has no C++ library and no dynamic initialisers.
add_library(footfall_runtime_options INTERFACE)
target_link_libraries(footfall_runtime_options INTERFACE footfall_formats)
target_include_directories(footfall_runtime_options INTERFACE
  . ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(footfall_runtime_options INTERFACE
  -O2 -fcf-protection=full
  $<$<COMPILE_LANGUAGE:CXX>:-mgeneral-regs-only -fno-builtin -fno-exceptions
    -fno-rtti -fno-threadsafe-statics -fno-stack-protector -fno-plt
    -fasynchronous-unwind-tables -ftls-model=initial-exec -nostdinc++
    -Wglobal-constructors -Wframe-larger-than=2048>)

add_library(footfall_runtime_objects OBJECT
  addresses/AddressSampler.cpp
  addresses/Events.cpp
  addresses/Hits.cpp
  addresses/Mappings.cpp
  addresses/PerfRing.cpp
  addresses/RoutineNames.cpp
  addresses/Stack.cpp
  addresses/ThreadWatch.cpp
  addresses/UnwindTables.cpp
  arena/Arena.cpp
  arena/Extents.cpp
  fork/Children.cpp
  fork/Clone.cpp
  fork/Inheritance.cpp
  heap/Accounts.cpp
  heap/Blocks.cpp
  heap/History.cpp
  heap/Hooks.cpp
  heap/Lock.cpp
  heap/Peak.cpp
  heap/Wrappers.cpp
  keeper/Jobs.cpp
  keeper/Keeper.cpp
  keeper/KeeperLoop.cpp
  keeper/KeeperStart.cpp
  keeper/Subject.cpp
  light/NodeTables.cpp
  light/StackLooks.cpp
  light/StackTime.cpp
  linking/Interface.cpp
  measure/Cores.cpp
  measure/Ledger.cpp
  measure/Metrics.cpp
  measure/Recording.cpp
  measure/Sampler.cpp
  measure/Samples.cpp
  measure/StackReader.cpp
  measure/SymbolFile.cpp
  measure/SymbolNames.cpp
  measure/Watched.cpp
  output/ChunkWriter.cpp
  output/Compressor.cpp
  output/LiveFile.cpp
  output/OutputName.cpp
  output/Save.cpp
  output/Warning.cpp
  process/Api.cpp
  process/Confinement.cpp
  process/Options.cpp
  process/Process.cpp
  process/ProcessFacts.cpp
  rewritten/FrameTable.cpp
  rewritten/SlowPaths.cpp
  rewritten/StackCopies.cpp
  rewritten/Visits.cpp
  system/LoadedModule.cpp
  system/ModuleSearch.cpp
  system/Namespaces.cpp
  system/OwnCode.cpp
  system/ProcFs.cpp
  system/Seccomp.cpp
  system/Sockets.cpp
  system/System.cpp
  system/SystemCallSet.cpp
  timeline/Clock.cpp
  timeline/EventWriter.cpp
  timeline/SlowCalls.cpp
  timeline/Streams.cpp
  tree/Budget.cpp
  tree/CallTree.cpp
  tree/EntryKind.cpp
  tree/Leases.cpp
  tree/Placing.cpp
  tree/Modules.cpp
  tree/Nodes.cpp
  tree/TargetCache.cpp
  tree/TargetTables.cpp
  tree/Threads.cpp
  waits/Activity.cpp
  waits/Causes.cpp
  waits/Holders.cpp
  waits/LockNotes.cpp
  waits/Locks.cpp
  waits/Owners.cpp
  waits/Parts.cpp
  x86_64/EventProbes.S
  x86_64/FramePointers.cpp
  x86_64/Frames.cpp
  x86_64/Freestanding.cpp
  x86_64/Processor.cpp
  x86_64/Scans.cpp
  x86_64/Trampolines.S
  x86_64/Vectors.cpp
  x86_64/Wrappers.S)
target_link_libraries(footfall_runtime_objects PUBLIC footfall_runtime_options)

# Jobs run on a stack of their own.
set_source_files_properties(timeline/EventWriter.cpp PROPERTIES
  COMPILE_OPTIONS -Wframe-larger-than=4096)

# The shared runtime, which every dynamic link uses so that a process has one.
add_library(footfall_rt SHARED
  fork/Fork.cpp linking/OneRuntime.cpp linking/RetiredProbes.cpp)
target_link_libraries(footfall_rt PRIVATE
  footfall_runtime_objects footfall_runtime_options zstd::libzstd_static)
target_link_options(footfall_rt PRIVATE -nostdlib++
  LINKER:-z,now,-z,defs,--exclude-libs,ALL,--gc-sections,-Bsymbolic-functions
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
# The C++ driver adds libm and libgcc_s. If the runtime depended on those, their
# instrumented copies would be relocated before it, and libm's resolvers would
# crash in its probes.
target_link_options(footfall_rt PRIVATE LINKER:--as-needed)
set_target_properties(footfall_rt PROPERTIES
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map
  LIBRARY_OUTPUT_DIRECTORY ${FOOTFALL_PRIVATE_DIR})

# The static runtime is one object, in which all but the interface is local.
# CMake's own choice of linker may be an lld too old to dissolve section groups.
add_library(footfall_static_extras OBJECT process/StaticOnly.cpp)
target_link_libraries(footfall_static_extras PRIVATE footfall_runtime_options)
set(static_objects $<TARGET_OBJECTS:footfall_runtime_objects>
  $<TARGET_OBJECTS:footfall_static_extras>)
set(static_runtime ${FOOTFALL_PRIVATE_DIR}/footfall_rt.o)
add_custom_command(OUTPUT ${static_runtime}
  COMMAND ${CMAKE_C_COMPILER} -fuse-ld=bfd -nostdlib -r
    -Wl,--force-group-allocation,--build-id=none -o whole.o
    ${static_objects} $<TARGET_FILE:zstd::libzstd_static>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=__footfall_*
    --keep-global-symbol=footfall_* --keep-global-symbol=quantify_*
    --keep-global-symbol=__wrap_* --keep-global-symbol=clone
    --keep-global-symbol=mlockall --keep-global-symbol=prctl
    --keep-global-symbol=setns --keep-global-symbol=syscall
    --keep-global-symbol=unshare whole.o ${static_runtime}
  DEPENDS footfall_runtime_objects footfall_static_extras ${static_objects}
  COMMAND_EXPAND_LISTS VERBATIM)

set(objects ${static_runtime})
macro(add_assembled_object name source)
  list(APPEND objects ${FOOTFALL_PRIVATE_DIR}/${name})
  add_custom_command(OUTPUT ${FOOTFALL_PRIVATE_DIR}/${name}
    COMMAND ${CMAKE_ASM_COMPILER} -c ${CMAKE_CURRENT_SOURCE_DIR}/${source}
      -I${CMAKE_CURRENT_SOURCE_DIR} -I${CMAKE_CURRENT_SOURCE_DIR}/include ${ARGN}
      -o ${FOOTFALL_PRIVATE_DIR}/${name}
    DEPENDS ${source} include/footfall/abi/Heap.def VERBATIM)
endmacro()
add_assembled_object(footfall_idle.o x86_64/Idle.S)
add_assembled_object(footfall_check.o x86_64/ConfigureCheck.S)
add_assembled_object(footfall_heap.o x86_64/HeapLink.S -fcf-protection)
add_assembled_object(footfall_heap_c.o x86_64/HeapLink.S -fcf-protection -DWRAPS_C)
add_assembled_object(footfall_heap_cxx.o x86_64/HeapLink.S -fcf-protection -DWRAPS_C -DWRAPS_CXX)
add_assembled_object(footfall_benchmarks.o linking/Benchmarks.c -fcf-protection -fPIC -O2)
add_assembled_object(footfall_static.o linking/StaticLibc.c -fcf-protection -fPIC -O2)
add_custom_target(footfall_rt_objects ALL DEPENDS ${objects})

# The second copy is for the wrappers, which must not show the first one's
# neighbours to a build.
foreach(directory include lib/footfall/include)
  configure_file(include/footfall/footfall.h
    ${PROJECT_BINARY_DIR}/${directory}/footfall.h COPYONLY)
  install(FILES include/footfall/footfall.h DESTINATION ${directory})
endforeach()

install(TARGETS footfall_rt DESTINATION lib/footfall)
install(FILES ${objects} DESTINATION lib/footfall)
