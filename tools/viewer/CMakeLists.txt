find_program(ESBUILD esbuild REQUIRED)
find_path(PRISM_PARENT prismjs/components/prism-core.js
  PATHS /usr/share/nodejs /usr/lib/node_modules REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

set(web ${CMAKE_CURRENT_BINARY_DIR}/web)
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS web/*.ts web/*.css)
add_custom_command(OUTPUT ${web}/main.js ${web}/main.css
  COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/web/main.ts --bundle --minify
    --target=es2022 --log-level=warning --outdir=${web}
    --alias:prismjs=${PRISM_PARENT}/prismjs
  DEPENDS ${web_sources}
  COMMENT "Bundling the viewer's page"
  VERBATIM)
set_source_files_properties(Page.cpp PROPERTIES
  OBJECT_DEPENDS "${web}/main.js;${web}/main.css"
  COMPILE_DEFINITIONS FOOTFALL_WEB_DIR="${web}")

add_layer(viewer
  SOURCES
    DurationsJob.cpp
    FlameAnswer.cpp
    FunctionAnswer.cpp
    GraphAnswer.cpp
    Layout.cpp
    Offline.cpp
    Outline.cpp
    Page.cpp
    Redirector.cpp
    Remote.cpp
    Reply.cpp
    Roster.cpp
    Server.cpp
    Slice.cpp
    SourceAnswer.cpp
    SourceRoots.cpp
    Subject.cpp
    Subprocess.cpp
    SummaryAnswer.cpp
    TableAnswers.cpp
    TimelineAnswers.cpp
    Worker.cpp
  USES footfall_report ZLIB::ZLIB ${CMAKE_DL_LIBS})

add_library(footfall_http MODULE Http.cpp)
target_include_directories(footfall_http PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(footfall_http PRIVATE PkgConfig::HTTPLIB)
set_target_properties(footfall_http PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${FOOTFALL_PRIVATE_DIR})
install(TARGETS footfall_http DESTINATION lib/footfall)
add_dependencies(footfall_viewer footfall_http)
