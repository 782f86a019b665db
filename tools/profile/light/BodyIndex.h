// Finds the code behind a name or an address, in one file of the light
// granularity. Its slots do not lead to their callees.

#ifndef FOOTFALL_PROFILE_LIGHT_BODYINDEX_H
#define FOOTFALL_PROFILE_LIGHT_BODYINDEX_H

#include "profile/Catalog.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace footfall::profile {

class BodyIndex {
public:
  /// \p Units are the file's, and may be null. \p Entries has each body
  /// with a node, and how often it was entered.
  BodyIndex(const Catalog &Program, llvm::ArrayRef<Unit *> Units,
            llvm::DenseMap<const Body *, uint64_t> Entries);

  void addStart(Index Module, uint64_t Offset, Body &Code) {
    Starts[{Module, Offset}] = &Code;
  }
  /// Null unless a function with a node starts there.
  Body *startingAt(Index Module, uint64_t Offset) const;

  /// Of calls whose callee is known.
  void claim(const Body &Code, uint64_t Calls);
  void addCalls(const Unit &From, llvm::StringRef Symbol, uint64_t Count) {
    Named[{&From, Symbol}].Count += Count;
  }
  /// Once all of both have been added.
  void resolveCalls();

  /// What a call of \p Symbol from that unit enters. Null if it has no probes.
  Body *calledAs(const Unit &From, llvm::StringRef Symbol) const {
    return Named.lookup({&From, Symbol}).Callee;
  }

  /// The function of that name in \p Module, whether or not it has run. Of
  /// several, it is the one in \p Near, which may be null.
  Body *named(Index Module, llvm::StringRef Symbol, const Unit *Near) const;

private:
  struct Entry {
    Body *Code;
    bool IsLocal;
  };
  struct NamedCalls {
    uint64_t Count = 0;
    Body *Callee = nullptr;
  };
  enum class Distance : uint8_t { Unit, Wrapper, Module, Process };

  /// The definition that has the most entries left.
  Body *findAt(Distance Wanted, const Unit &From, llvm::StringRef Symbol) const;

  llvm::DenseMap<const Body *, uint64_t> Unclaimed;
  llvm::MapVector<std::pair<const Unit *, llvm::StringRef>, NamedCalls> Named;
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<Entry, 1>> ByName;
  std::map<std::pair<Index, uint64_t>, Body *> Starts;
};

} // namespace footfall::profile

#endif
