// The records that sampled addresses are added to. Only the keeper uses them.

#ifndef FOOTFALL_RUNTIME_ADDRESSES_HITS_H
#define FOOTFALL_RUNTIME_ADDRESSES_HITS_H

#include "addresses/Stack.h"

namespace footfall::rt::hits {

/// In a new keeper.
void reset();
void clear();

/// The record for \p Like on that stack, or on as much of it as there is room
/// for. Null when memory has run out.
image::Hit *find(const Stack &Frames, image::Hit Like);

/// The Caller for its path, without the frames inside a library, and with
/// at most \p NumKept others. Zero if it is missing, and is not to be added
/// or cannot be.
Ref findPath(const Stack &Frames, uint32_t NumKept, bool Add);

/// Of the records that findPath has added.
uint64_t bytesInPaths();

/// For an amount whose place is not known.
image::Hit *findPlaceless(const image::Hit &Like);

} // namespace footfall::rt::hits

#endif
