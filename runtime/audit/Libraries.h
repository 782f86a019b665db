// Has the loader open a library's instrumented copy, and believe that it opened
// the original. Both functions need the loader's lock.

#ifndef FOOTFALL_AUDIT_LIBRARIES_H
#define FOOTFALL_AUDIT_LIBRARIES_H

#include <link.h>

namespace footfall::audit {

/// The path to try instead of \p Name, which \p Requester wants. \p Stage is
/// one of the LA_SER constants.
const char *redirectLibrary(const char *Name, link_map &Requester,
                            unsigned Stage);

/// Call this for each library that the loader has just mapped.
void disguiseLibrary(link_map &Library);

} // namespace footfall::audit

#endif
