// Writes the image as a finished file.

#ifndef FOOTFALL_RUNTIME_OUTPUT_CHUNKWRITER_H
#define FOOTFALL_RUNTIME_OUTPUT_CHUNKWRITER_H

#include "footfall/format/ImageEncoder.h"

namespace footfall::rt {

/// Returns zero, or the negated error number. For a job.
long writeChunks(long Fd, const image::Header &Facts, image::Reading Mode,
                 image::Contents &Written);

} // namespace footfall::rt

#endif
