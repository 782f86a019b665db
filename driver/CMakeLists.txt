find_library(FOOTFALL_CLANG_DRIVER libclangDriver.a
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

# Linked statically: loading LLVM's shared library would slow every compile.
add_library(footfall_driver STATIC
  Command.cpp Facts.cpp Flags.cpp LinkLine.cpp LinkPlan.cpp SharedRuntime.cpp)
target_link_libraries(footfall_driver PUBLIC
  footfall_llvm_support ${FOOTFALL_CLANG_DRIVER} LLVMOption LLVMTargetParser)

function(add_wrapper name compiler)
  add_executable(${name} Main.cpp)
  target_link_libraries(${name} PRIVATE footfall_driver)
  target_compile_definitions(${name} PRIVATE
    FOOTFALL_WRAPPER="${name}"
    FOOTFALL_COMPILER="${LLVM_TOOLS_BINARY_DIR}/${compiler}")
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  install(TARGETS ${name})
endfunction()

add_wrapper(footfall-cc clang)
add_wrapper(footfall-c++ clang++)

add_executable(footfall-link LinkMain.cpp)
target_link_libraries(footfall-link PRIVATE footfall_driver)
set_target_properties(footfall-link PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS footfall-link)
