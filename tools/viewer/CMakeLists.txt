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
set_source_files_properties(server/Page.cpp PROPERTIES
  OBJECT_DEPENDS "${web}/main.js;${web}/main.css"
  COMPILE_DEFINITIONS FOOTFALL_WEB_DIR="${web}")

add_layer(viewer
  SOURCES
    answers/AdviceAnswer.cpp
    answers/AssemblyAnswer.cpp
    answers/Captions.cpp
    answers/Concurrency.cpp
    answers/FlameAnswer.cpp
    answers/FunctionAnswer.cpp
    answers/GraphAnswer.cpp
    answers/HeapSummary.cpp
    answers/Layout.cpp
    answers/Outline.cpp
    answers/Reply.cpp
    answers/SourceAnswer.cpp
    answers/SummaryAnswer.cpp
    answers/TableAnswers.cpp
    answers/TimelineAnswers.cpp
    server/Listening.cpp
    server/Offline.cpp
    server/Page.cpp
    server/Redirector.cpp
    server/Remote.cpp
    server/Server.cpp
    session/DurationsJob.cpp
    session/Roster.cpp
    session/Scene.cpp
    session/Selection.cpp
    session/Slice.cpp
    session/SourceRoots.cpp
    session/Subject.cpp
    session/Subprocess.cpp
    session/Worker.cpp
  USES footfall_report ZLIB::ZLIB ${CMAKE_DL_LIBS})

add_library(footfall_http MODULE server/Http.cpp)
target_include_directories(footfall_http PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(footfall_http PRIVATE PkgConfig::HTTPLIB)
set_target_properties(footfall_http PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${FOOTFALL_PRIVATE_DIR})
install(TARGETS footfall_http DESTINATION lib/footfall)
add_dependencies(footfall_viewer footfall_http)
