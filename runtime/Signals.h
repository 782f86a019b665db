// The runtime's signal handlers.

#ifndef FOOTFALL_RUNTIME_SIGNALS_H
#define FOOTFALL_RUNTIME_SIGNALS_H

namespace footfall::rt {

/// Installs those that the options ask for, and the witnesses of fatal signals.
void installSignalHandlers();

/// Lets the profile say which signal ended the run, where that can go unseen.
void watchFatalSignals();

} // namespace footfall::rt

#endif
