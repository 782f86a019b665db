// Finds the code behind a name or an address, in one file of the light
// granularity. Its slots do not lead to their callees.

#ifndef FOOTFALL_PROFILE_LIGHT_BODYINDEX_H
#define FOOTFALL_PROFILE_LIGHT_BODYINDEX_H

#include "profile/Catalog.h"

#include <map>

namespace footfall::profile {

class BodyIndex {
public:
  /// \p Units are the file's, and may be null. \p WithNodes are the bodies that
  /// have any.
  BodyIndex(const Catalog &Program, llvm::ArrayRef<Unit *> Units,
            const llvm::DenseSet<const Body *> &WithNodes);

  void addStart(Index Module, uint64_t Offset, Body &Code) {
    Starts[{Module, Offset}] = &Code;
  }
  /// Null unless a function with a node starts there.
  Body *startingAt(Index Module, uint64_t Offset) const;

  /// What a call of \p Symbol from that unit enters. Null if it has no probes,
  /// has not run, or could be one of several.
  Body *calledAs(const Unit &From, llvm::StringRef Symbol) const;

  /// The function of that name in \p Module, whether or not it has run. Of
  /// several, it is the one in \p Near, which may be null.
  Body *named(Index Module, llvm::StringRef Symbol, const Unit *Near) const;

private:
  struct Entry {
    Body *Code;
    bool HasNodes, IsLocal;
  };
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<Entry, 1>> ByName;
  std::map<std::pair<Index, uint64_t>, Body *> Starts;
};

} // namespace footfall::profile

#endif
