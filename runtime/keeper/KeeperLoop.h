// The keeper's life, once it has a process to keep.

#ifndef FOOTFALL_RUNTIME_KEEPER_KEEPERLOOP_H
#define FOOTFALL_RUNTIME_KEEPER_KEEPERLOOP_H

namespace footfall::rt::keeper {

/// From now on, the process can tell if this one dies.
void showLife();

[[noreturn]] void keep();

} // namespace footfall::rt::keeper

#endif
