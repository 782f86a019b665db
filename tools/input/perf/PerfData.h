// Reads what perf record wrote, while the programs that it ran are at hand.

#ifndef FOOTFALL_INPUT_PERF_PERFDATA_H
#define FOOTFALL_INPUT_PERF_PERFDATA_H

#include "import/PerfSamples.h"
#include "trace/Source.h"

#include "llvm/Support/Chrono.h"

namespace footfall::input::perf {

/// \p Recorded is when the file was last written, if that is known.
llvm::Expected<imports::PerfSamples>
readSamples(const trace::Source &File,
            std::optional<llvm::sys::TimePoint<>> Recorded);

} // namespace footfall::input::perf

#endif
