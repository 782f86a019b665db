// Where rewritten code keeps its nodes across calls. See RewrittenABI.h.

#ifndef FOOTFALL_RUNTIME_FRAMETABLE_H
#define FOOTFALL_RUNTIME_FRAMETABLE_H

namespace footfall::rt {

/// Gives the calling thread's rewritten code a frame table of its own.
void provideFrameTable();

} // namespace footfall::rt

#endif
