// The text views. Each has a file of its own.

#ifndef FOOTFALL_REPORT_VIEWS_VIEWS_H
#define FOOTFALL_REPORT_VIEWS_VIEWS_H

#include "analysis/source/Sources.h"
#include "analysis/timeline/Durations.h"
#include "analysis/totals/Groups.h"
#include "report/format/Summary.h"

#include "llvm/Support/Error.h"

namespace footfall::report {

struct ListOptions {
  Column By;
  /// The most rows to show.
  size_t Limit = SIZE_MAX;
  /// Null if they were not measured.
  const analysis::Durations *Lengths = nullptr;
};

void printFlat(const Page &To, const Profile &P, const ListOptions &Options);
/// Its table alone.
void printFunctions(const Page &To, const Profile &P, const Flat &Figures,
                    const ListOptions &Options);
void printTree(const Page &To, const Profile &P, const ListOptions &Options);
void printBottomUp(const Page &To, const Profile &P,
                   const ListOptions &Options);
void printGraph(const Page &To, const Profile &P, const ListOptions &Options);
void printGroups(const Page &To, const Profile &P, const ListOptions &Options,
                 analysis::GroupBy Kind);
void printRanks(const Page &To, const Profile &P, const ListOptions &Options);
void printThreads(const Page &To, const Profile &P, const ListOptions &Options);
void printHeap(const Page &To, const Profile &P, const ListOptions &Options);
void printLocks(const Page &To, const Profile &P, const ListOptions &Options);
void printParallelism(const Page &To, const Profile &P,
                      const ListOptions &Options);
/// Needs the options' Lengths.
void printDurations(const Page &To, const Profile &P,
                    const ListOptions &Options);

llvm::Error printFunction(const Page &To, const Profile &P,
                          llvm::StringRef Query,
                          const analysis::Durations *Lengths = nullptr);

/// \p Query names a source file or a function.
llvm::Error printAnnotated(const Page &To, const Profile &P,
                           llvm::StringRef Query,
                           const analysis::PathMap &Map = {});

llvm::Error printAssembly(const Page &To, const Profile &P,
                          llvm::StringRef Query, const analysis::PathMap &Map);

} // namespace footfall::report

#endif
