// What the static runtime has, and the shared one has not.

#include "tree/Threads.h"

// A static program's start-up code calls memcpy before there is thread-local
// storage, and that may be the program's own. The wrapper passes --wrap.
int realStart(void *, int, char **, void *, void *, void *,
              void *) asm("__real___libc_start_main");
FOOTFALL_EXPORT int wrapStart(void *, int, char **, void *, void *, void *,
                              void *) asm("__wrap___libc_start_main");

int wrapStart(void *Main, int Count, char **Words, void *Init, void *Finish,
              void *FinishLoader, void *StackEnd) {
  footfall::rt::prepareEarlyCursor();
  [[clang::musttail]] return realStart(Main, Count, Words, Init, Finish,
                                       FinishLoader, StackEnd);
}
