// gmon.out, which gprof reads together with the executable.

#ifndef FOOTFALL_EXPORT_GPROF_H
#define FOOTFALL_EXPORT_GPROF_H

#include "export/Addresses.h"

#include <map>

namespace footfall::exports {

struct Gmon {
  profile::Metric Of;
  /// By the addresses of functions.
  std::map<uint64_t, uint64_t> Costs;
  std::vector<std::pair<std::pair<uint64_t, uint64_t>, uint64_t>> Arcs;
  /// The cost of the functions that have no address: what went to a caller that
  /// has one, and what had no such caller.
  uint64_t Moved = 0, Lost = 0;
};

/// \p Of is not calls.
llvm::Expected<Gmon> buildGmon(const profile::Profile &P,
                               const Addresses &Where, profile::MetricId Of);

void writeGmon(llvm::raw_ostream &Out, const Gmon &Data);

} // namespace footfall::exports

#endif
