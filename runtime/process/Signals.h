// The runtime's signal handlers.

#ifndef FOOTFALL_RUNTIME_PROCESS_SIGNALS_H
#define FOOTFALL_RUNTIME_PROCESS_SIGNALS_H

namespace footfall::rt {

/// Only those that the options ask for.
void installSignalHandlers();

} // namespace footfall::rt

#endif
