# A C++ library and a program, as the GNU build system makes them.
AC_INIT([shapes], [1])
AM_INIT_AUTOMAKE([foreign no-dependencies])
AC_PROG_CXX
LT_INIT([disable-static])
AC_RUN_IFELSE([AC_LANG_PROGRAM()], [], [AC_MSG_ERROR([the check did not run])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
