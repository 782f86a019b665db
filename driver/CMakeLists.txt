find_library(FOOTFALL_CLANG_DRIVER libclangDriver.a
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
# Newer versions keep the option table in a library of its own.
find_library(FOOTFALL_CLANG_OPTIONS NAMES libclangOptions.a libclangDriver.a
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

# Linked statically: loading LLVM's shared library would slow every compile.
add_library(footfall_driver STATIC
  Ancestors.cpp
  Become.cpp
  Command.cpp
  CompilerCache.cpp
  ConfigureChecks.cpp
  Facts.cpp
  Flags.cpp
  HeapOptions.cpp
  LinkLine.cpp
  LinkPlan.cpp
  RetiredInputs.cpp
  SharedRuntime.cpp)
target_compile_definitions(footfall_driver PUBLIC
  FOOTFALL_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
target_link_libraries(footfall_driver PUBLIC
  footfall_metadata footfall_retired ${FOOTFALL_CLANG_DRIVER}
  ${FOOTFALL_CLANG_OPTIONS} LLVMOption LLVMTargetParser)

function(add_wrapper name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE footfall_driver)
  target_compile_definitions(${name} PRIVATE FOOTFALL_WRAPPER="${name}" ${ARGN})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  install(TARGETS ${name})
endfunction()

add_wrapper(footfall-cc Main.cpp FOOTFALL_CLANG_SUFFIX="")
add_wrapper(footfall-c++ Main.cpp FOOTFALL_CLANG_SUFFIX="++")
add_wrapper(footfall-clang-scan-deps ScanMain.cpp)
add_wrapper(footfall-link LinkMain.cpp)

# CMake takes "footfall-" for the prefix of a cross compiler, and looks for the
# tools of link-time optimisation only under that prefix.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
foreach(tool llvm-ar llvm-ranlib)
  set(link ${PROJECT_BINARY_DIR}/bin/footfall-${tool})
  file(CREATE_LINK ${LLVM_TOOLS_BINARY_DIR}/${tool} ${link} SYMBOLIC)
  install(FILES ${link} DESTINATION bin)
endforeach()

configure_file(ccache.h ${FOOTFALL_PRIVATE_DIR}/ccache.h COPYONLY)
install(FILES ccache.h DESTINATION lib/footfall)
