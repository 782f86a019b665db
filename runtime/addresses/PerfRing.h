// The kernel's perf events for one thread, and the ring in which it leaves
// their samples. The keeper owns them, so the program gets no descriptor and no
// signal.

#ifndef FOOTFALL_RUNTIME_ADDRESSES_PERFRING_H
#define FOOTFALL_RUNTIME_ADDRESSES_PERFRING_H

#include "addresses/Events.h"
#include "x86_64/Frames.h"

namespace footfall::rt {

struct PerfSample {
  uint64_t TimeNs;
  /// Of a page fault: the address that was touched.
  uint64_t Touched;
  /// The event's count so far.
  uint64_t Count;
  bool IsInKernel;
  /// Its stack lasts until the next sample is read.
  Snapshot Thread;
  /// The kernel has left out samples, of any event, since the last.
  bool FollowsGap = false;
};

class PerfRing {
public:
  /// By their numbers: time, page faults, and the user's.
  static constexpr uint32_t Time = 0, PageFaults = 1, FirstOther = 2,
                            MostEvents = FirstOther + PerfEvents::Most;

  bool isOpen() const { return Control; }

  /// Begins to sample time, in a ring of at most \p Size bytes. Returns zero,
  /// or the negated error number: ENOBUFS if there is no memory to lock.
  long open(int Tid, bool SeesKernel, uint64_t PeriodNs, uint64_t Size);
  bool add(uint32_t Event, const PerfEvent &What, uint64_t Period);
  void close();

  bool has(uint32_t Event) const { return Ids[Event]; }
  void setPeriod(uint32_t Event, uint64_t Period) const;
  /// Zero if it cannot be read, or has another program's in it.
  uint64_t count(uint32_t Event) const;

  /// Tells of the code that the thread has mapped since the last call, and
  /// when. Only the samples up to there can then be read.
  void lookAhead(void (*NoteMapping)(Range Place, uint64_t TimeNs));
  /// Whether the kernel may have left records out, as of that call.
  bool isFull() const;
  /// How far the kernel had come by then.
  uint64_t end() const { return Seen; }

  /// False when there is none before \p End.
  bool read(uint64_t End, uint32_t &Event, PerfSample &Out);

private:
  const perf_event_header &recordAt(uint64_t Position, bool IsWhole) const;
  bool decode(const perf_event_header &Record, uint32_t &Event,
              PerfSample &Out) const;

  int Tid = 0;
  bool SeesKernel = false;
  /// What follows is of another program.
  bool HasMetExec = false;
  bool HasGap = false;
  long Files[MostEvents] = {};
  /// The kernel's, which are never zero.
  uint64_t Ids[MostEvents] = {};
  perf_event_mmap_page *Control = nullptr;
  uint64_t Size = 0, Next = 0, Seen = 0;
};

} // namespace footfall::rt

#endif
