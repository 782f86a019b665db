// What a running program recorded between two readings of its file.

#ifndef FOOTFALL_TRACE_INTERVAL_H
#define FOOTFALL_TRACE_INTERVAL_H

#include "trace/Trace.h"

#include <map>

namespace footfall::trace {

/// Keeps each process's last reading.
class Intervals {
public:
  /// Takes the reading of the last round off \p Now, if there was one of that
  /// set. A set that has been saved and is as it was then becomes empty.
  void subtractEarlier(Trace &Now);
  void endRound() { Earlier = std::exchange(Latest, {}); }

private:
  std::map<std::pair<ProcessId, uint32_t>, Trace> Earlier, Latest;
};

} // namespace footfall::trace

#endif
