# What an installation has beside the programs. It is all made in the build tree
# first, which can then stand in for a prefix.

include(CMakePackageConfigHelpers)
configure_file(cmake/FootfallConfig.cmake.in
  lib/cmake/Footfall/FootfallConfig.cmake @ONLY)
write_basic_package_version_file(lib/cmake/Footfall/FootfallConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
configure_file(cmake/footfall.pc.in lib/pkgconfig/footfall.pc @ONLY)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig
  DESTINATION lib)

set(share ${PROJECT_BINARY_DIR}/share)
foreach(wrapper cc link)
  configure_file(driver/man/footfall-${wrapper}.1.in
    ${share}/man/man1/footfall-${wrapper}.1 @ONLY)
endforeach()
file(CONFIGURE OUTPUT ${share}/man/man1/footfall-c++.1
  CONTENT ".so man1/footfall-cc.1\n")
add_custom_command(OUTPUT ${share}/man/man1/footfall.1
  COMMAND footfall --write-shared-files ${share}
  DEPENDS footfall
  COMMENT "Writing the man pages and the completion scripts" VERBATIM)
add_custom_target(footfall_shared_files ALL DEPENDS ${share}/man/man1/footfall.1)
install(DIRECTORY ${share}/ DESTINATION share)

install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION share/doc/footfall)
install(DIRECTORY docs examples DESTINATION share/doc/footfall
  PATTERN .clang-tidy EXCLUDE PATTERN *.footfall EXCLUDE)
