// The summary's part on the heap.

#ifndef FOOTFALL_VIEWER_ANSWERS_HEAPSUMMARY_H
#define FOOTFALL_VIEWER_ANSWERS_HEAPSUMMARY_H

#include "viewer/answers/Reply.h"

namespace footfall::viewer {

/// Of the new profile. It writes nothing if that has no heap.
void writeHeap(Reply &R);

} // namespace footfall::viewer

#endif
