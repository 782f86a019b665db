// What a callgrind file says, before its names are interpreted.

#ifndef FOOTFALL_IMPORT_CALLGRINDFILE_H
#define FOOTFALL_IMPORT_CALLGRINDFILE_H

#include "import/Draft.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

namespace footfall::imports {

struct CallgrindFile {
  /// A function's name, perhaps with its depth of recursion and its callers.
  struct Entity {
    llvm::StringRef Name;
    Index Module, File;
    uint32_t Line = 0;
    /// It has lines of its own, and is not only called.
    bool IsDefined = false;
  };

  struct Calls {
    uint64_t Count = 0;
    Values Cost;
  };

  /// All the parts of one thread. Numbers are indices in Entities.
  struct Thread {
    Index Top;
    llvm::MapVector<Index, Values> Self;
    /// By caller, callee, and the file and line of the call.
    llvm::MapVector<std::tuple<Index, Index, Index, uint32_t>, Calls> Arcs;
  };

  std::vector<Entity> Entities;
  std::vector<Thread> Threads;
  /// By entity, file and line.
  llvm::MapVector<std::tuple<Index, Index, uint32_t>, Values> Lines;
  /// The one that also stands for cycles.
  std::string Event;
  /// It names a function again for each file that was inlined into it.
  bool IsCachegrind = false;
  /// Holds the entities' names, each once.
  llvm::StringSet<> Names;
};

/// Adds the metrics, sets, threads, modules and files to \p To. \p Event is
/// empty for the first.
llvm::Expected<CallgrindFile> parseCallgrind(llvm::StringRef Text,
                                             llvm::StringRef Event, Draft &To);

} // namespace footfall::imports

#endif
