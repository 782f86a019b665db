// Figures for each thread.

#ifndef FOOTFALL_ANALYSIS_TOTALS_THREADS_H
#define FOOTFALL_ANALYSIS_TOTALS_THREADS_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

struct ThreadRow : Figures {
  uint64_t Pid;
  uint32_t Tid, NumThreads;
  std::string Name, Host;
  std::optional<uint32_t> Rank;
  /// The function in which it began, and its program's path.
  std::string Start, Program;
};

/// Threads of one program that began in one function, and have the same name
/// but for a number.
struct ThreadGroup : Figures {
  /// With a star for the numbers, if they differ.
  std::string Name;
  uint64_t NumThreads = 0;
  /// Indices in the list of threads, in order.
  std::vector<size_t> Members;
};

/// Those that recorded anything, best first.
std::vector<ThreadRow> sumThreads(const Profile &P, Column By);

/// Best first.
std::vector<ThreadGroup> groupThreads(llvm::ArrayRef<ThreadRow> Threads,
                                      Column By);

} // namespace footfall::analysis

#endif
