// Stops a program that has parts from a release with another probe ABI.

#ifndef FOOTFALL_RUNTIME_LINKING_RETIREDPROBES_H
#define FOOTFALL_RUNTIME_LINKING_RETIREDPROBES_H

namespace footfall::rt {

/// Does not return if the executable has such a release's static runtime.
void refuseRetiredRuntime();

} // namespace footfall::rt

#endif
