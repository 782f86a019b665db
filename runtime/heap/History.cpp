// The record has a fixed number of moments. When they are used up, the larger
// of each pair is kept, and the next ones come half as often.

#include "heap/History.h"
#include "arena/Arena.h"
#include "measure/Recording.h"

#include "footfall/format/Heap.h"

using footfall::image::Heap;
using footfall::image::HeapHistory;
using footfall::image::Holding;

namespace footfall::rt::heap {
namespace {

constexpr uint64_t ShortestPeriod = Millisecond;
/// The keeper spends at most one part in this on reading holdings.
constexpr uint64_t TimeOverWork = 32;

HeapHistory *Record;
/// The first is zero until the set's first tick.
uint64_t Origin, PeriodNs, NextAt, NumMoments, PeakMark;

void addHolder(HeapHistory::Moment &To, Ref Site, uint64_t Bytes) {
  uint32_t At = HeapHistory::MostHolders;
  for (; At && To.BytesOf[At - 1] < Bytes; --At)
    if (At != HeapHistory::MostHolders) {
      To.Sites[At] = To.Sites[At - 1];
      To.BytesOf[At] = To.BytesOf[At - 1];
    }
  if (At != HeapHistory::MostHolders) {
    To.Sites[At] = Site;
    To.BytesOf[At] = Bytes;
  }
}

void addMoment(const Heap &All, uint64_t AtNs) {
  HeapHistory::Moment *Moments = Record->Moments;
  if (NumMoments == HeapHistory::MostMoments) {
    Record->NumMoments = NumMoments /= 2;
    PeriodNs *= 2;
    for (uint64_t I = 0; I != NumMoments; ++I)
      Moments[I] =
          Moments[2 * I + (Moments[2 * I + 1].Bytes > Moments[2 * I].Bytes)];
  }
  HeapHistory::Moment &New = Moments[NumMoments] = {AtNs};
  image::View Image = arena::view();
  uint64_t Left = arena::committed() / sizeof(Holding);
  // Acquire: pairs with the release in prepend.
  for (const auto *H =
           Image.get<Holding>(__atomic_load_n(&All.Holdings, __ATOMIC_ACQUIRE));
       H && Left--; H = Image.get<Holding>(H->Next))
    if (uint64_t Bytes =
            H->Generation == All.generation() ? H->Bytes.read() : 0) {
      New.Bytes += Bytes;
      addHolder(New, H->Site, Bytes);
    }
  Record->NumMoments = ++NumMoments;
}

} // namespace

void resetHistory() {
  Record = nullptr;
  clearHistory();
}

void clearHistory() {
  Origin = NextAt = NumMoments = PeakMark = 0;
  PeriodNs = ShortestPeriod;
  if (Record)
    Record->NumMoments = Record->PeakAtNs = 0;
}

void extendHistory(uint64_t Now) {
  const auto *All = arena::view().get<Heap>(arena::roots().Heap);
  if (!All || !recording::isOn())
    return;
  if (!Record) {
    Record = arena::allocateShared<HeapHistory>();
    if (!Record)
      return;
    arena::publish(Record, image::Kind::HeapHistory);
  }
  if (!Origin) {
    Origin = Now;
    Record->StartNs = readClock(CLOCK_REALTIME);
  }
  uint64_t Mark = All->mark();
  if (Mark != PeakMark)
    Record->PeakAtNs = Now - Origin;
  PeakMark = Mark;
  if (Now < NextAt)
    return;
  addMoment(*All, Now - Origin);
  NextAt = Now + larger(PeriodNs, (readClock() - Now) * TimeOverWork);
}

} // namespace footfall::rt::heap
