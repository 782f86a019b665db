// Keeps the agent in a program that executes itself with a new environment.

#ifndef FOOTFALL_AUDIT_EXEC_H
#define FOOTFALL_AUDIT_EXEC_H

#include "InitialStack.h"

#include <link.h>

namespace footfall::audit {

/// Copies the variables that the next image will need.
void rememberEnvironment(char *const *Environment);

/// Call this when the program's C library has been mapped.
void noteCLibrary(link_map &Library);
/// Null if it has no such symbol.
void *findInCLibrary(rt::Slice Name);

/// The program's `environ` as it is now; null before libc has set it.
char *const *currentEnvironment();

/// What a reference to \p Name should be bound to, instead of \p Definition.
uint64_t wrapIfExec(const char *Name, uint64_t Definition);

} // namespace footfall::audit

#endif
