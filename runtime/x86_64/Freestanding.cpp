// The C library functions that the compiler and zstd expect. They become local
// symbols when the runtime is linked, so it never reaches a version that the
// program or a sanitizer supplies.

#include <stddef.h>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void *memcpy(void *To, const void *From, size_t Size) {
  void *At = To;
  asm volatile("rep movsb" : "+D"(At), "+S"(From), "+c"(Size) : : "memory");
  return To;
}

void *memset(void *To, int Value, size_t Size) {
  void *At = To;
  asm volatile("rep stosb" : "+D"(At), "+c"(Size) : "a"(Value) : "memory");
  return To;
}

void *memmove(void *To, const void *From, size_t Size) {
  if (To <= From)
    return memcpy(To, From, Size);
  while (Size--)
    static_cast<char *>(To)[Size] = static_cast<const char *>(From)[Size];
  return To;
}

// zstd works in memory that the runtime hands it, and never calls these.
void *malloc(size_t) { return nullptr; }
void *calloc(size_t, size_t) { return nullptr; }
void free(void *) {}

// zstd would call the program's tracing hooks, if it had any.
unsigned long long ZSTD_trace_compress_begin(const void *) { return 0; }
void ZSTD_trace_compress_end(unsigned long long, const void *) {}
}
// NOLINTEND(readability-identifier-naming)
