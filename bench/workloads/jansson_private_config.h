// Stands for the header that Jansson's configure script would write.

#define HAVE_STDINT_H 1
#define HAVE_UNISTD_H 1
