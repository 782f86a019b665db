// Finds the contexts that a sampled stack can have been in.

#ifndef FOOTFALL_PROFILE_ADDRESSES_MATCHER_H
#define FOOTFALL_PROFILE_ADDRESSES_MATCHER_H

#include "profile/addresses/Stacks.h"

#include <deque>

namespace footfall::profile {

class Matcher {
public:
  /// Every binary has its module, and the contexts are final.
  Matcher(const Profile &P, const Catalog &Program, const SampledStacks &All);

  /// Contexts that agree with some of a stack's innermost frames.
  struct Group {
    /// The one that agrees with a frame fewer. Null for all of a function's.
    const Group *Wider = nullptr;
    std::vector<Index> Contexts;
    /// False for functions that share a name.
    bool IsOfOneFunction = true;

  private:
    friend class Matcher;
    /// For each context: the one on its path that matched last.
    std::vector<Index> Reached;
    /// By the function of the nearest context above those that has probes.
    llvm::DenseMap<Index, std::vector<Index>> ByCaller;
    std::map<std::tuple<const void *, const char *, Position>, Group *>
        Narrower;
  };

  struct Match {
    /// Null if no context fits.
    const Group *In = nullptr;
    /// The frames below those contexts' function, innermost first. That
    /// function has no probes, if there are any.
    llvm::ArrayRef<Index> Inner;
    /// The frame whose instruction it is at. None if that is not known.
    Index Frame = None;
    /// Its time has been taken off theirs.
    bool IsLeftOut = false;
  };

  Match match(const SampledStack &S);

  /// Whether that frame is in \p Function, under any of its names.
  bool isIn(const SampledFrame &F, Index Function) const;

private:
  using Functions = llvm::SmallVector<Index, 1>;

  /// Null unless it is in code with probes.
  const Functions *probed(const SampledFrame &F) const;
  Group *groupOf(Index Thread, llvm::ArrayRef<Index> Functions);
  Group *keep(Group New);
  Index probedAbove(Index Context) const;
  Group *narrow(Group &From, const SampledFrame &Caller,
                llvm::StringRef Callee);
  Group *narrowByCallers(Group *From, llvm::ArrayRef<Index> Frames);
  size_t countInner(const SampledStack &S) const;
  Match matchCall(const SampledStack &S, size_t NumInner);
  Match matchCursor(const SampledStack &S);

  const Profile &P;
  const Catalog &Program;
  const SampledStacks &All;
  /// By module and name; and by name alone.
  std::map<std::pair<Index, llvm::StringRef>, Functions> Probed;
  llvm::StringMap<Functions> Callees;
  /// By frame.
  std::vector<const Functions *> ProbedAt;
  /// By binary and start: a function that the cursor has shown to jump there.
  std::map<std::pair<Index, uint64_t>, Index> JumpedFrom;
  /// Each function's contexts are a run of these, by thread.
  std::vector<Index> ByFunction, FirstOfFunction;
  std::map<std::pair<Index, Index>, Group *> Whole, Single;
  std::deque<Group> Groups;
};

} // namespace footfall::profile

#endif
