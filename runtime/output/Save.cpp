// A set gets its name only when it is whole, so a reader never meets
// half of a file, and a failure leaves the live file as it was.

#include "output/Save.h"
#include "addresses/RoutineNames.h"
#include "arena/SearchTree.h"
#include "fork/Children.h"
#include "fork/Inheritance.h"
#include "keeper/Control.h"
#include "keeper/Keeper.h"
#include "keeper/Subject.h"
#include "measure/Recording.h"
#include "measure/SymbolNames.h"
#include "output/ChunkWriter.h"
#include "output/LiveFile.h"
#include "output/OutputName.h"
#include "output/Warning.h"
#include "process/Options.h"
#include "timeline/EventWriter.h"
#include "tree/Threads.h"

namespace footfall::rt {
namespace {

/// The way from one call of the API to the next takes some time and passes some
/// counters. That alone does not make a set; it stays for the next one.
constexpr uint64_t NegligibleTime = 10 * Millisecond;

Path Destination;
bool IsUnderWay;

bool isEmpty(const image::Contents &Set, uint64_t NegligibleCount) {
  return !Set.HasCalls && !Set.HasAmounts && !Set.HasAnnotations &&
         Set.LargestCounter <= NegligibleCount &&
         Set.SampledNs < NegligibleTime;
}

long writeSet(long Fd, file::Ending Ending, image::Reading Mode,
              image::Contents &Written) {
  for (Thread *T = firstThread(); T; T = nextOf(T))
    if (Thread::isLive(T->tenure()))
      refreshName(*T, subject::findThread(T->Tid));
  nameSymbols();
  routines::name();
  inherit::checkForLostNodes();
  image::Header Facts = arena::header();
  Facts.Ending = Ending;
  Facts.Losses &= ~file::FileStopped;
  return writeChunks(Fd, Facts, Mode, Written);
}

void noteFailure(Slice Pattern, uint32_t Number, long Error, Slice Outcome) {
  expandPattern(Pattern, Number, Destination);
  noteWriteFailure(Destination.slice(), Error, Outcome);
}

/// Write(descriptor) and Conclude(whether it is named) are as beginSave and
/// endSave.
template <typename Writer, typename Concluder>
bool save(Slice Pattern, uint32_t Number, Writer Write, Concluder Conclude) {
  NewFile File(Pattern, Number);
  long Fd = File.descriptor().get(), Result = Fd < 0 ? Fd : Write(Fd);
  if (Result == 0) {
    Result = File.finishWriting();
    Result = Result ? Result : File.giveFreeName(Pattern, Number, Destination);
    Conclude(Result == 0);
  }
  if (Result < 0)
    noteFailure(Pattern, Number, Result, "the data is kept for the next save");
  return Result >= 0;
}

} // namespace

long beginSave(long Fd) {
  if (Fd < 0)
    return Fd;
  if (!recording::takeSnapshot())
    return -ENOMEM;
  image::Contents Set;
  systemCall(SYS_ftruncate, Fd, 0);
  if (long Result =
          writeSet(Fd, file::Ending::Saved, image::Reading::Snapshot, Set))
    return Result;
  if (isEmpty(Set, 1))
    return NothingToSave;
  live::advanceNumber();
  IsUnderWay = true;
  return 0;
}

bool isSaving() { return IsUnderWay; }

void endSave(bool IsNamed) {
  IsUnderWay = false;
  if (IsNamed)
    recording::dropSnapshot();
}

bool saveSet() {
  return save(options().Output.slice(), arena::header().SaveNumber, beginSave,
              endSave);
}

bool saveSetAs(Slice Pattern) {
  bool IsNumbered = Pattern.contains("%n") || Pattern.endsWith("/");
  auto Write = [](long Fd) -> long {
    children::deliver(Fd);
    return keeper::ask(Job::BeginSave, Fd) ? Shared.SaveResult : -EBUSY;
  };
  return save(Pattern, IsNumbered ? arena::header().SaveNumber : 0, Write,
              [](bool IsNamed) { keeper::ask(Job::EndSave, IsNamed); });
}

void saveLastSet() {
  Slice Pattern = options().Output.slice();
  uint32_t Number = arena::header().SaveNumber;
  // Whoever has removed the file of a process that is gone does not want it.
  if (live::isRemoved() && subject::hasGone())
    return;
  inherit::usedNodes();
  timeline::flush(/*IsLast=*/true);
  recording::updateElapsed(readClock());
  // There is no room for a copy, and the newest events are only in the rings.
  if ((arena::header().Losses & (file::EventsStopped | file::FileStopped)) ==
          file::EventsStopped &&
      live::currentName())
    return nameSymbols();
  NewFile File(Pattern, Number);
  image::Contents Set;
  long Fd = File.descriptor().get();
  long Result =
      Fd < 0 ? Fd
             : writeSet(Fd, arena::header().Ending, image::Reading::Now, Set);
  Result = Result ? Result : File.finishWriting();
  const Path *Live = live::currentName();
  if (Result == 0 && isEmpty(Set, 0)) {
    if (Live)
      systemCall(SYS_unlink, Live->chars());
    return;
  }
  if (Result == 0)
    Result = Live ? File.replace(*Live)
                  : File.giveFreeName(Pattern, Number, Destination);
  // A server with no keeper may have given up its rights to the directory. Its
  // live file is whole.
  if (Result && !(Live && (Result == -EACCES || Result == -EPERM)))
    noteFailure(Pattern, Number, Result,
                Live ? "the profile is left uncompressed"
                     : "the profile is lost");
}

} // namespace footfall::rt
