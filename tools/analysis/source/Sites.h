// What each call site called, and which line of the user's it is on.

#ifndef FOOTFALL_ANALYSIS_SOURCE_SITES_H
#define FOOTFALL_ANALYSIS_SOURCE_SITES_H

#include "analysis/totals/Figures.h"
#include "profile/Code.h"

#include <map>

namespace footfall::analysis {

/// The innermost line there that is not in the standard library's sources.
profile::Position userLineOf(const Profile &P, profile::CallSite At);
/// The same for a location of \p B, which is \p Info.
profile::Position userLineOf(const Profile &P, const profile::Body &B,
                             const trace::FunctionInfo &Info,
                             uint32_t Location);

class SiteTargets {
public:
  struct Target {
    Index Function;
    uint64_t Calls;
  };

  explicit SiteTargets(const Profile &P);

  /// Most calls first. Contexts tell sites apart only by their lines, so those
  /// that are on one line and may have the same targets get the calls of all.
  std::vector<Target> of(Index Caller, const profile::Body &B,
                         const trace::FunctionInfo &Info, uint32_t Site) const;

private:
  const Profile &P;
  /// By caller, site and inlined site; and then by callee.
  std::map<std::tuple<Index, profile::Position, Index>,
           std::map<Index, uint64_t>>
      Calls;
};

/// Empty for an indirect call.
llvm::StringRef calleeOf(const profile::Body &B, const trace::Site &Site);

} // namespace footfall::analysis

#endif
