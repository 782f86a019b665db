// The sampled stacks of all of a profile's sets, in the profile's terms. They
// wait here until the contexts are final.

#ifndef FOOTFALL_PROFILE_ADDRESSES_STACKS_H
#define FOOTFALL_PROFILE_ADDRESSES_STACKS_H

#include "profile/Placement.h"

#include "llvm/Support/StringSaver.h"

namespace footfall::profile {

using metadata::StubSuffix;

/// That are looked for between two frames.
constexpr unsigned MostTailCalls = 6;

/// Where in the code an amount arose. Either part may be unknown.
struct Point {
  CallSite Site;
  Index Instruction = None;
};

struct SampledFrame {
  /// Its function's, and that of what it calls directly. Either may be empty.
  llvm::StringRef Symbol, Callee;
  /// None for generated code.
  Index Binary;
  /// Of its function's part, in that binary.
  uint64_t Start;
  /// The second is where a sample of time there belongs.
  Point At, Blamed;
  /// Its site may be used to tell contexts apart.
  bool IsTelling;
};

/// The loader would call libstdc++.so.6.0.30 by its soname.
llvm::StringRef withoutMinorVersion(llvm::StringRef Path);

/// For a frame in a binary: what its function is called if it has no symbol.
std::string addressNameOf(const SampledFrame &F, const Profile &P);

struct SampledStack {
  Index Thread;
  /// An index in the events.
  Index Event;
  bool IsInKernel;
  uint64_t Count, Amount;
  /// The context that the cursor was at, or None.
  Index Cursor;
  /// Innermost first. Empty if its place is not known.
  std::vector<Index> Frames;
  /// See CodeFacts::InProbes.
  bool IsInProbe = false;
};

class SampledStacks {
public:
  static constexpr Index Time = 0;

  /// By sample: its frames, innermost first.
  using Paths = llvm::DenseMap<trace::Id, std::vector<Index>>;

  /// Of the set that \p Nodes is of. Returns those of its samples that have
  /// any.
  Paths add(Placement &Nodes, const trace::CodeFacts &Facts, Catalog &Program,
            Profile &Out);

  /// The functions without probes that a call into that frame's would be shown
  /// as. Some may be None.
  llvm::SmallVector<Index> targetsFor(const SampledFrame &F, const Profile &P,
                                      const Catalog &Program) const;

  /// Their names. The first is empty.
  std::vector<std::string> Events{""};
  /// By event: the number of sets that sampled it.
  std::vector<size_t> NumSets{0};
  std::vector<SampledFrame> Frames;
  std::vector<SampledStack> Stacks;
  /// The names by which code with probes calls the function at that start in
  /// that binary.
  std::map<std::pair<Index, uint64_t>, std::set<llvm::StringRef>> Imports;
  /// Whether lines were wanted.
  bool HasInstructions = false;
  /// As in CodeFacts, of any set.
  bool HasLostProbes = false;

private:
  class SetAdder;

  llvm::BumpPtrAllocator Memory;
  llvm::UniqueStringSaver Strings{Memory};
  std::map<std::tuple<std::string, std::string, uint64_t>, Index> Binaries;
  llvm::DenseMap<std::pair<Index, uint64_t>, Index> Instructions;
};

} // namespace footfall::profile

#endif
