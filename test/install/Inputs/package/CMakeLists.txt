cmake_minimum_required(VERSION 3.25)
project(Each C)
find_package(Footfall 0.1 REQUIRED)

set(sources ../../../driver/Inputs)
add_library(each ${KIND} ${sources}/library.c)
add_executable(prog ${sources}/user.c)
target_link_libraries(prog each)
footfall_instrument(each GRANULARITY ${GRANULARITY} EXCLUDE "operator'<,>*" unused)

add_executable(both ${sources}/user.c ${sources}/library.c)
footfall_instrument(both)

file(WRITE ${PROJECT_BINARY_DIR}/api.c
  "#include <footfall.h>\nint main(void) { return footfall_is_recording(); }\n")
add_executable(api ${PROJECT_BINARY_DIR}/api.c)
target_link_libraries(api PRIVATE Footfall::api)
