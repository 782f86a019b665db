// Names the uninstrumented functions that the program called through pointers,
// and the locks that it waited for.

#ifndef FOOTFALL_RUNTIME_MEASURE_SYMBOLNAMES_H
#define FOOTFALL_RUNTIME_MEASURE_SYMBOLNAMES_H

namespace footfall::rt {

/// Reads files only if there are new ones. For a job.
void nameSymbols();

} // namespace footfall::rt

#endif
