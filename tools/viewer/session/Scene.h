// What one set of filters leaves of the profiles.

#ifndef FOOTFALL_VIEWER_SESSION_SCENE_H
#define FOOTFALL_VIEWER_SESSION_SCENE_H

#include "analysis/diff/Diff.h"
#include "analysis/timeline/VisibleCalls.h"
#include "viewer/session/Slice.h"

namespace footfall::viewer {

class Scene {
public:
  /// \p Read must outlive it. A range is of the new profile, and so is compared
  /// with nothing.
  static llvm::Expected<std::shared_ptr<Scene>>
  make(const analysis::Comparable &Read, const analysis::Filters &Wanted);

  Scene(const analysis::Comparable &Read, analysis::Filters Wanted)
      : Filters(std::move(Wanted)), Read(Read) {}

  const analysis::Filters Filters;
  /// The old one is null unless this is a comparison.
  Sides<std::unique_ptr<Slice>> Slices;
  bool IsAnticipated = false;

  bool compares() const { return Slices.Old != nullptr; }
  /// The new side first.
  llvm::ArrayRef<Side> sides() const;
  analysis::Profiles both() const {
    return {compares() ? &Slices.Old->P : nullptr, &Slices.New->P};
  }
  const Profile &profile(Side S = Side::New) const { return Slices[S]->P; }
  /// Those that every side has and that are worth a choice, the most telling
  /// first.
  std::vector<MetricId> metrics() const;
  /// Less those of waits that say little here.
  std::vector<MetricId> usefulMetrics() const;
  /// Only for a comparison.
  analysis::Diff changes(MetricId Of) const;
  /// Any thread may have one made, but only one may expand them.
  analysis::CallTree &tree(bool IsBottomUp);
  analysis::VisibleCalls &timeline();

private:
  const analysis::Comparable &Read;
  Lazy<analysis::CallTree> Trees[2];
  Lazy<analysis::VisibleCalls> Timeline;
};

} // namespace footfall::viewer

#endif
