# LD_AUDIT names footfall_audit.${PLATFORM}.so, so that each kind of loader
# finds a file that it can load.
function(add_agent target platform)
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME footfall_audit.${platform}
    LIBRARY_OUTPUT_DIRECTORY ${FOOTFALL_PRIVATE_DIR})
  install(TARGETS ${target} DESTINATION lib/footfall)
  foreach(other IN LISTS ARGN)
    set(link ${FOOTFALL_PRIVATE_DIR}/footfall_audit.${other}.so)
    file(CREATE_LINK footfall_audit.${platform}.so ${link} SYMBOLIC)
    install(FILES ${link} DESTINATION lib/footfall)
  endforeach()
endfunction()

add_library(footfall_audit MODULE
  Agent.cpp
  Dlmopen.cpp
  ElfFile.cpp
  Exec.cpp
  Files.cpp
  Libraries.cpp
  LinkMap.cpp
  Mailbox.cpp
  Overlay.cpp
  StaticTls.cpp
  Supervisor.cpp
  ../x86_64/Freestanding.cpp
  ../system/LoadedModule.cpp
  ../system/System.cpp)
target_compile_options(footfall_audit PRIVATE -ffunction-sections)
target_link_libraries(footfall_audit PRIVATE footfall_runtime_options)
target_link_options(footfall_audit PRIVATE -nostdlib
  LINKER:-z,now,-z,defs,--gc-sections)
add_agent(footfall_audit x86_64 haswell xeon_phi)

add_library(footfall_audit_32 MODULE Decline32.S)
target_compile_options(footfall_audit_32 PRIVATE -m32)
target_link_options(footfall_audit_32 PRIVATE -m32 -nostdlib)
set_target_properties(footfall_audit_32 PROPERTIES LINKER_LANGUAGE C)
add_agent(footfall_audit_32 i686 i586)
