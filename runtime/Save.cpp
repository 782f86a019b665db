// A set is written under a hidden name and then moved, so a reader never meets
// half of a file, and a failure leaves the live file as it was.

#include "Save.h"
#include "ChunkWriter.h"
#include "EventWriter.h"
#include "LiveFile.h"
#include "Options.h"
#include "OutputName.h"
#include "Recording.h"
#include "SearchTree.h"
#include "SymbolNames.h"
#include "Threads.h"
#include "Warning.h"

#include <stdio.h>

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
    if (__atomic_load_n(&T->State, __ATOMIC_ACQUIRE) == Thread::Live)
      refreshName(*T);
  nameSymbols();
  image::Header Facts = arena::header();
  Facts.Ending = Ending;
  Facts.Losses &= ~file::FileStopped;
  long Result = writeChunks(File.descriptor().get(), Facts, Mode, Written);
  // NFS reports a full disk only now.
  long Closed = systemCall(SYS_close, File.descriptor().release());
  return Result ? Result : Closed;
}

void noteFailure(Slice Pattern, uint32_t Number, long Error, Slice Outcome) {
  expandPattern(Pattern, Number, Destination);
  noteWriteFailure(Destination.slice(), Error, Outcome);
}

long replaceLiveFile(const Path &New, const Path &Live) {
  // A plain rename over a file makes ext4 write the new one out at once. After
  // an exchange, the live file goes with the hidden name.
  if (systemCall(SYS_renameat2, AT_FDCWD, New.chars(), AT_FDCWD, Live.chars(),
                 RENAME_EXCHANGE) == 0)
    return 0;
  return systemCall(SYS_rename, New.chars(), Live.chars());
}

} // namespace

bool saveSet(Slice Pattern) {
  uint32_t Number = arena::header().SaveNumber;
  if (Pattern.empty())
    Pattern = options().Output.slice();
  else if (!Pattern.contains("%n") && !Pattern.endsWith("/"))
    Number = 0;
  if (!recording::takeSnapshot())
    return false;

  NewFile File(Pattern, Number);
  image::Contents Set;
  long Result =
      writeSet(File, file::Ending::Saved, image::Reading::Snapshot, Set);
  if (Result == 0 && isEmpty(Set, 1))
    return true;
  if (Result == 0) {
    live::advanceNumber();
    Result = moveToFreeName(File.name(), Pattern, Number, Destination);
  }
  if (Result) {
    noteFailure(Pattern, Number, Result, "the data is kept for the next save");
    return false;
  }
  recording::dropSnapshot();
  return true;
}

void saveLastSet() {
  Slice Pattern = options().Output.slice();
  uint32_t Number = arena::header().SaveNumber;
  timeline::shutDown();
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
    Result = Live ? replaceLiveFile(File.name(), *Live)
                  : moveToFreeName(File.name(), Pattern, Number, Destination);
  // A server may have given up its rights to the directory. Its live file is
  // whole.
  if (Result && !(Live && (Result == -EACCES || Result == -EPERM)))
    noteFailure(Pattern, Number, Result,
                Live ? "the profile is left uncompressed"
                     : "the profile is lost");
}

} // namespace footfall::rt
