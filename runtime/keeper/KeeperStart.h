// Makes a keeper out of a copy of the calling process.

#ifndef FOOTFALL_RUNTIME_KEEPER_KEEPERSTART_H
#define FOOTFALL_RUNTIME_KEEPER_KEEPERSTART_H

namespace footfall::rt::keeper {

/// Creates the live file, and returns once a keeper has it. If none can be had,
/// the process goes on alone.
void start();

} // namespace footfall::rt::keeper

#endif
