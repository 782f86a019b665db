// The profile that is being viewed, perhaps with an older one to compare it to,
// and the scenes that the page's filters have made of them.

#ifndef FOOTFALL_VIEWER_SESSION_SUBJECT_H
#define FOOTFALL_VIEWER_SESSION_SUBJECT_H

#include "viewer/session/DurationsJob.h"
#include "viewer/session/Selection.h"
#include "viewer/session/SourceRoots.h"
#include "viewer/session/Worker.h"

#include <list>

namespace footfall::viewer {

/// One thread at a time may use it.
class Subject {
public:
  Subject(Opening Given, SourceRoots Sources);

  const Opening From;
  Roster Functions;
  const SourceRoots Sources;

  /// With no filters.
  Scene &whole() { return *Whole; }
  llvm::Expected<Selection> selectionFor(const Query &Q) {
    return select(From, Functions, *Whole, Q);
  }
  llvm::Expected<std::shared_ptr<Scene>> sceneFor(const Selection &Wanted);

  /// Of the threads that \p Shown has.
  DurationsJob &durations(const Scene &Shown);
  /// Starts to work out in the background what the views will ask of the scene
  /// that was last shown, unless that has been done.
  void anticipate();

private:
  std::shared_ptr<Scene> Whole, LastShown;
  /// The most recent first.
  std::list<std::shared_ptr<Scene>> Recent;
  /// Of all threads, and of the latest choice among them.
  std::optional<DurationsJob> Durations[2];
  /// Last, so that it stops before what it works on is gone.
  Worker Anticipator;
};

} // namespace footfall::viewer

#endif
