// A set gets its name only when it is whole, so a reader never meets
// half of a file, and a failure leaves the live file as it was.

#include "Save.h"
#include "ChunkWriter.h"
#include "EventWriter.h"
#include "Inheritance.h"
#include "LiveFile.h"
#include "Options.h"
#include "OutputName.h"
#include "Recording.h"
#include "SearchTree.h"
#include "Subject.h"
#include "SymbolNames.h"
#include "Threads.h"
#include "Warning.h"

namespace footfall::rt {
namespace {

/// The way from one call of the API to the next takes some time and passes some
/// counters. That alone does not make a set; it stays for the next one.
constexpr uint64_t NegligibleTime = 10 * Millisecond;

Path Destination;

bool isEmpty(const image::Contents &Set, uint64_t NegligibleCount) {
  return !Set.HasCalls && !Set.HasAnnotations &&
         Set.LargestCounter <= NegligibleCount &&
         Set.SampledNs < NegligibleTime;
}

long writeSet(NewFile &File, file::Ending Ending, image::Reading Mode,
              image::Contents &Written) {
  if (!File.descriptor())
    return File.descriptor().get();
  for (Thread *T = firstThread(); T; T = nextOf(T))
    if (Thread::isLive(T->tenure()))
      refreshName(*T, subject::findThread(T->Tid));
  nameSymbols();
  image::Header Facts = arena::header();
  Facts.Ending = Ending;
  Facts.Losses &= ~file::FileStopped;
  long Result = writeChunks(File.descriptor().get(), Facts, Mode, Written);
  return Result ? Result : File.finishWriting();
}

void noteFailure(Slice Pattern, uint32_t Number, long Error, Slice Outcome) {
  expandPattern(Pattern, Number, Destination);
  noteWriteFailure(Destination.slice(), Error, Outcome);
}

/// The keeper may have rights, and a root, that the process has given up.
long writeSetFor(Slice Pattern, bool IsItsChoice, uint32_t Number,
                 bool &IsEmpty) {
  if (IsItsChoice && subject::hasOtherRoot() && !staysInStartDirectory(Pattern))
    return -EACCES;
  auto Create = [&] {
    subject::WithItsRights Rights(IsItsChoice);
    return NewFile(Pattern, Number);
  };
  NewFile File = Create();
  image::Contents Set;
  long Result =
      writeSet(File, file::Ending::Saved, image::Reading::Snapshot, Set);
  IsEmpty = isEmpty(Set, 1);
  if (Result || IsEmpty)
    return Result;
  live::advanceNumber();
  subject::WithItsRights Rights(IsItsChoice);
  return File.giveFreeName(Pattern, Number, Destination);
}

} // namespace

bool saveSet(Slice Pattern) {
  uint32_t Number = arena::header().SaveNumber;
  bool IsItsChoice = !Pattern.empty();
  if (!IsItsChoice)
    Pattern = options().Output.slice();
  else if (!Pattern.contains("%n") && !Pattern.endsWith("/"))
    Number = 0;
  if (!recording::takeSnapshot())
    return false;

  bool IsEmpty = false;
  if (long Result = writeSetFor(Pattern, IsItsChoice, Number, IsEmpty)) {
    noteFailure(Pattern, Number, Result, "the data is kept for the next save");
    return false;
  }
  if (!IsEmpty)
    recording::dropSnapshot();
  return true;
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
  long Result =
      writeSet(File, arena::header().Ending, image::Reading::Now, Set);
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
