# CPack runs this on the staged tree, to follow Debian's policy where that
# differs from a plain prefix.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/footfall/LICENSE ${share}/doc/footfall/copyright)
# The programs have copies of these in them.
foreach(package libzstd-dev libcli11-dev)
  file(COPY_FILE /usr/share/doc/${package}/copyright
    ${share}/doc/footfall/copyright.${package})
endforeach()
execute_process(COMMAND gzip -9nr ${share}/man COMMAND_ERROR_IS_FATAL ANY)
