// Brings the live form of versions 1, 2 and 4 to today's layout, so that the
// runtime's encoder can read it.

#ifndef FOOTFALL_TRACE_OLDIMAGES_H
#define FOOTFALL_TRACE_OLDIMAGES_H

#include "trace/LiveImage.h"

namespace footfall::trace {

/// Leaves an image of the present version as it is. False if there is no memory
/// for it.
bool migrateImage(const image::Header &Facts, LiveImage &Live);

} // namespace footfall::trace

#endif
