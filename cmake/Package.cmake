# "ninja package" makes a Debian package.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME footfall)
set(CPACK_PACKAGE_CONTACT "The Footfall developers" CACHE STRING
  "The maintainer that the Debian package names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "profiler for native programs")
set(CPACK_PACKAGE_DESCRIPTION
  "Footfall counts every call of a C, C++, Ada or Fortran program exactly, and
samples its wall time. It can also count every source line, and record every
call on a timeline.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE
  OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps finds the libraries. These are the programs that Footfall runs.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${llvm}, llvm-${llvm}, binutils")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc, clang-tools-${llvm}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "graphviz, openssh-client, xdg-utils, libclang-rt-${llvm}-dev, libomp-${llvm}-dev, lld-${llvm}")

include(CPack)
