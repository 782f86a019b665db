# CPack runs this on the staged tree, to follow Debian's policy where that
# differs from a plain prefix.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/footfall/LICENSE ${share}/doc/footfall/copyright)
execute_process(COMMAND gzip -9nr ${share}/man COMMAND_ERROR_IS_FATAL ANY)
