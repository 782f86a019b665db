// perf's samples, added up by stack, with names in the place of addresses. Both
// of its formats are read into this. A merged file holds it for a perf.data
// file, which means nothing without the programs that it was taken from.

#ifndef FOOTFALL_IMPORT_PERFSAMPLES_H
#define FOOTFALL_IMPORT_PERFSAMPLES_H

#include "import/Draft.h"

#include <map>

namespace footfall::imports {

constexpr llvm::StringLiteral KernelModule = "[kernel]",
                              LostSamples = "perf lost some of its samples";

class PerfSamples {
public:
  struct Place {
    std::string File;
    uint32_t Line = 0;
  };

  struct InlinedCall {
    std::string Name;
    /// In that function.
    Place Where;
  };

  struct Frame {
    /// Unless it is given a name, it gets one from its symbol.
    std::string Symbol, Name, Module;
    bool IsKernel = false;
    Place Definition, Where;
    /// The outermost first.
    std::vector<InlinedCall> Inlined;
  };

  struct Stack {
    /// An earlier one, or None.
    Index Outer;
    Index Frame;
  };

  struct Sum {
    /// The second is of the events that those samples stand for. It is zero if
    /// perf did not say.
    uint64_t Samples = 0, Events = 0;
  };

  /// As perf spells them.
  std::vector<std::string> Events;
  std::vector<std::pair<uint32_t, std::string>> Threads;
  std::vector<Frame> Frames;
  std::vector<Stack> Stacks;
  /// By thread, stack and event.
  std::map<std::tuple<Index, Index, Index>, Sum> Sums;

  /// False if no sample has callers.
  bool HasCallers = false;
  std::string Host, Program, Damage;
  uint64_t ElapsedNs = 0;
  /// By module.
  std::map<std::string, std::string> BuildIds;
  std::vector<std::string> Notes;

  /// \p Path has indices in Frames, the innermost first, and is not empty.
  void add(uint32_t Tid, llvm::StringRef ThreadName, llvm::ArrayRef<Index> Path,
           Index Event, uint64_t NumEvents);
  /// Widens ElapsedNs to hold a sample's time.
  void noteTime(uint64_t Ns);
  /// Roughly, for all but the frames.
  uint64_t bytesInUse() const;

  std::string encode() const;
  static std::optional<PerfSamples> decode(llvm::StringRef Bytes);

private:
  uint64_t FirstNs = UINT64_MAX, LastNs = 0;
  std::map<std::pair<uint32_t, std::string>, Index> ThreadIds;
  llvm::DenseMap<std::pair<Index, Index>, Index> StackIds;
};

/// Whether it is a file as perf record writes it, or what encode gives.
bool isPerfData(llvm::StringRef Start);
bool isEncodedPerfData(llvm::StringRef Start);

/// \p Event is the one to lead with; empty for the first.
llvm::Error addPerfSamples(const PerfSamples &All, llvm::StringRef Event,
                           Draft &To);

} // namespace footfall::imports

#endif
