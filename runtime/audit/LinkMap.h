// What the loader knows about a module, beyond the fields that <link.h> shows.

#ifndef FOOTFALL_AUDIT_LINKMAP_H
#define FOOTFALL_AUDIT_LINKMAP_H

#include "footfall/abi/AuditProtocol.h"
#include "system/LoadedModule.h"

namespace footfall::audit {

/// Finds the private fields, given a library that was just opened as \p File.
/// Needs the loader's lock.
void learnLayout(link_map &Library, FileId File);
bool knowsLayout();

/// The file by which the loader tells that it already has a library. Null
/// until the layout is known.
FileId *fileIdOf(link_map &Module);

/// The library's $ORIGIN. Null if that or the layout is not known.
char *originOf(link_map &Library);

/// The first in the module's namespace.
link_map &firstBeside(link_map &Module);

} // namespace footfall::audit

#endif
