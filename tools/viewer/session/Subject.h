// The profile that is being viewed, perhaps with an older one to compare it to,
// and the scenes that the page's filters have made of them.

#ifndef FOOTFALL_VIEWER_SESSION_SUBJECT_H
#define FOOTFALL_VIEWER_SESSION_SUBJECT_H

#include "analysis/diff/Diff.h"
#include "analysis/timeline/VisibleCalls.h"
#include "viewer/session/DurationsJob.h"
#include "viewer/session/Query.h"
#include "viewer/session/Roster.h"
#include "viewer/session/Slice.h"
#include "viewer/session/SourceRoots.h"
#include "viewer/session/Worker.h"

#include <list>

namespace footfall::viewer {

/// What one list of filters leaves.
struct Scene {
  /// The old one is null unless this is a comparison.
  Sides<std::shared_ptr<Slice>> Slices;
  analysis::CallMarks Marks;
  bool IsOfRange = false, IsAnticipated = false;
  Lazy<analysis::VisibleCalls> Timeline;
  Lazy<std::unique_ptr<analysis::Diff>> Changes;

  /// The new side first.
  llvm::ArrayRef<Side> sides() const;
  const Profile &profile(Side S = Side::New) const { return Slices[S]->P; }
  /// Those that every side has, the most telling first.
  std::vector<analysis::Figure> figures() const;
  const analysis::Diff &changes();
};

/// "FROM-TO", in nanoseconds.
llvm::Expected<analysis::TimeRange> parseRange(llvm::StringRef Text);

/// One thread at a time may use it.
class Subject {
public:
  Subject(Profile New, std::optional<Profile> Old, SourceRoots Sources);

private:
  std::shared_ptr<Scene> Whole;

public:
  Roster Functions;
  const SourceRoots Sources;

  Scene &whole() { return *Whole; }
  /// By the parameters "range", "exact" and "filter".
  llvm::Expected<std::shared_ptr<Scene>> sceneFor(const Query &Q);

  /// Two runs have other ids, so a comparison goes by a thread's name.
  Key keyOf(const analysis::ThreadRow &Thread) const;

  DurationsJob &durations();
  /// Starts to work out in the background what the views will ask of the scene
  /// that was last shown, unless that has been done.
  void anticipate();

private:
  llvm::Expected<std::shared_ptr<Scene>> cutRange(const Query &Q);
  llvm::Expected<std::shared_ptr<Scene>> applyFilter(Scene &From,
                                                     llvm::StringRef Filter);
  /// Drops scenes, so that the next one can have their memory.
  void makeRoom();

  /// The most recent first. A large profile's scene takes 200 MB.
  std::list<std::pair<std::string, std::shared_ptr<Scene>>> Recent;
  std::shared_ptr<Scene> LastShown = Whole;
  std::optional<DurationsJob> Durations;
  /// Last, so that it stops before what it works on is gone.
  Worker Anticipator;
};

} // namespace footfall::viewer

#endif
