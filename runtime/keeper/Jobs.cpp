// Checks each job's arguments, and hands it to the part that does it.

#include "keeper/Jobs.h"
#include "addresses/RoutineNames.h"
#include "fork/Children.h"
#include "fork/Inheritance.h"
#include "keeper/Control.h"
#include "measure/Recording.h"
#include "measure/SymbolNames.h"
#include "output/Save.h"
#include "process/Options.h"
#include "timeline/EventWriter.h"

namespace footfall::rt {
namespace {

bool annotate(Ref Text) {
  if (!arena::view().text(Text).Size)
    return false;
  arena::publish(arena::at<image::Text>(Text), image::Kind::Annotation);
  return true;
}

} // namespace

bool perform(const Request &Asked) {
  auto Record = static_cast<Ref>(Asked.First);
  auto How = static_cast<file::Ending>(Asked.First);
  switch (Asked.What) {
  case Job::Nothing:
  case Job::Watch:
    return true;
  case Job::Grow:
    return live::grow(Asked.First);
  case Job::SetOn:
    return recording::setOn(Asked.First);
  case Job::SetSwitches:
    options().RecordSystemCalls = Asked.First;
    options().RecordLibraryLoading = Asked.Second;
    return true;
  case Job::Clear:
    return recording::clear();
  case Job::Save:
    return saveSet();
  case Job::BeginSave:
    Shared.SaveResult =
        beginSave(children::delivered(static_cast<int>(Asked.First)));
    if (!isSaving())
      children::dropDelivered();
    return true;
  case Job::EndSave:
    endSave(Asked.First);
    children::dropDelivered();
    return true;
  case Job::Annotate:
    return annotate(Record);
  case Job::MakeRoom:
    timeline::makeRoom(Record, Asked.Second);
    return true;
  case Job::InheritNode:
    return inherit::nodeAround(Record);
  case Job::InheritUnit:
    return inherit::unit(Record);
  case Job::Listen:
    return children::takeSocket(static_cast<int>(Asked.First));
  case Job::PrepareToVanish:
    inherit::usedNodes();
    nameSymbols();
    routines::name();
    recording::updateElapsed(readClock());
    arena::noteEnding(How, 0);
    return true;
  case Job::Finish:
    // The process has been killed between the two steps.
    if (isSaving())
      endSave(children::hasNamedDelivered());
    arena::noteEnding(How, static_cast<uint32_t>(Asked.Second));
    saveLastSet();
    live::close();
    children::waitForProfiles();
    return true;
  }
  return false;
}

} // namespace footfall::rt
