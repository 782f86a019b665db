# Installs the licences of the libraries that the programs have copies of.

# Debian keeps each under its development package's name. Other systems keep it
# in a folder of licences, under the library's.
function(install_licence name package)
  set(found FOOTFALL_LICENCE_${name})
  find_file(${found} NAMES copyright LICENSE LICENSE.TXT LICENSE.md NO_DEFAULT_PATH
    PATHS ${ARGN} /usr/share/doc/${package} /usr/share/licenses/${name})
  if(NOT ${found})
    message(WARNING "The licence of ${name} was not found, and will not be "
      "installed. Set ${found} to its path before you distribute this build.")
    return()
  endif()
  # A link would be installed as a link.
  file(REAL_PATH ${${found}} file)
  install(FILES ${file} DESTINATION share/doc/footfall RENAME copyright.${name})
endfunction()

install_licence(cli11 libcli11-dev)
# It covers clang's option table too.
install_licence(llvm llvm-${LLVM_VERSION_MAJOR}-dev)
install_licence(prism node-prismjs ${PRISM_PARENT}/prismjs)
install_licence(protozero libprotozero-dev)
install_licence(zstd libzstd-dev)
