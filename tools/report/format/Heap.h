// What reports say of the heap, in words.

#ifndef FOOTFALL_REPORT_FORMAT_HEAP_H
#define FOOTFALL_REPORT_FORMAT_HEAP_H

#include "analysis/heap/HeapSites.h"
#include "report/format/Amounts.h"

namespace footfall::report {

/// A sentence with its sums. Empty if the profile has none.
std::string describeHeap(const Profile &P, const Values &Sum);

/// "17 B to 64 B". Empty if they are not known.
std::string describeSizes(const analysis::HeapSite &Site);

} // namespace footfall::report

#endif
