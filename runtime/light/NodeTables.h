// Each thread's table of its light functions' nodes. See LightABI.h.

#ifndef FOOTFALL_RUNTIME_LIGHT_NODETABLES_H
#define FOOTFALL_RUNTIME_LIGHT_NODETABLES_H

#include "tree/Nodes.h"

namespace footfall::rt {

struct Thread;

/// A function that first runs after so many others always takes the slow path.
constexpr uint32_t MostPlaces = 1 << 17;

/// The table of a thread that has none. It stays all null.
[[gnu::visibility("hidden")]] extern void *NoNodes[MostPlaces];

/// The calling thread takes over the table that an earlier one left in \p T.
void adoptNodeTable(Thread &T);

} // namespace footfall::rt

#endif
