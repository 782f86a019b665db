// The runtime's signal handlers.

#ifndef FOOTFALL_RUNTIME_SIGNALS_H
#define FOOTFALL_RUNTIME_SIGNALS_H

namespace footfall::rt {

/// Installs those that the options ask for, and the witnesses of fatal signals.
void installSignalHandlers();

/// Only the shared runtime has this: see FatalSignals.cpp.
[[gnu::weak, gnu::visibility("hidden")]] void watchFatalSignals();

} // namespace footfall::rt

#endif
