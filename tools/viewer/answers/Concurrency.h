// The summary's part on locks, pools of threads and parallelism.

#ifndef FOOTFALL_VIEWER_ANSWERS_CONCURRENCY_H
#define FOOTFALL_VIEWER_ANSWERS_CONCURRENCY_H

#include "viewer/answers/Reply.h"

namespace footfall::viewer {

/// Of the new profile. It writes nothing of one thread that met no lock.
void writeConcurrency(Reply &R);

} // namespace footfall::viewer

#endif
