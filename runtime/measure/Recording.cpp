// Probes count without atomic instructions, so no other thread can reset a
// counter without losing calls. Instead each counter is read once, into the
// spare half of its node's baseline, and then one store switches halves. Every
// call falls on one side of that reading or the other, so sets add up exactly,
// and the live file is right whenever the process dies.

#include "measure/Recording.h"
#include "addresses/Hits.h"
#include "fork/Inheritance.h"
#include "heap/Accounts.h"
#include "heap/History.h"
#include "measure/Samples.h"
#include "timeline/EventWriter.h"
#include "tree/Nodes.h"
#include "waits/Parts.h"

using footfall::image::Figures;
using footfall::image::Paused;
using footfall::image::SecondHalf;

namespace footfall::rt::recording {
namespace {

uint64_t LastUpdate;

uint32_t window() { return arena::header().Window; }

void switchHalves(uint32_t AlsoFlip) {
  // Release: a reader of the live file must find the new half filled in.
  __atomic_store_n(&arena::header().Window, window() ^ SecondHalf ^ AlsoFlip,
                   __ATOMIC_RELEASE);
}

/// Sets each spare entry to Next(figures, index).
template <typename Rule> bool fillSpareHalf(Rule Next) {
  bool Filled = true;
  inherit::usedNodes();
  arena::view().forEach<Node>(image::Kind::Node, [&](Ref R, const Node &N) {
    // No baseline is the same as one of zeroes.
    if (!N.Baseline) {
      if (!hasCounted(N))
        return;
      void *Fresh = arena::allocate(arena::sharedAllocator(),
                                    2 * sizeof(uint64_t) * N.numFigures());
      if (!Fresh) {
        Filled = false;
        return;
      }
      arena::publish(Fresh, image::Kind::Baseline);
      arena::at<Node>(R)->Baseline = arena::refOf(Fresh);
    }
    Figures Values(arena::view(), N, window());
    for (uint32_t I = 0; I != N.numFigures(); ++I)
      arena::at<uint64_t>(
          N.Baseline)[Values.indexInBaseline(window() ^ SecondHalf, I)] =
          Next(Values, I);
  });
  return Filled;
}

void dropAnnotations() {
  arena::view().forEach<image::Text>(
      image::Kind::Annotation, [](Ref R, const image::Text &) {
        arena::publish(arena::at<image::Text>(R), image::Kind::Void);
      });
}

void startNextSet(bool KeepsBlocks) {
  switchHalves(0);
  heap::startNextSet(KeepsBlocks);
  heap::clearHistory();
  clearSamples();
  parts::clear();
  hits::clear();
  timeline::dropSet();
  arena::header().ElapsedNs = 0;
}

} // namespace

bool IsOn;

void begin(bool On) {
  IsOn = On;
  arena::header().Window = On ? 0 : Paused;
  arena::header().ElapsedNs = 0;
  LastUpdate = readClock();
  timeline::noteTime();
}

void resume() {
  noteOn(!(window() & Paused));
  LastUpdate = readClock();
}

void noteOn(bool On) { __atomic_store_n(&IsOn, On, __ATOMIC_RELAXED); }

bool setOn(bool On) {
  if (On == isOn())
    return true;
  // One rule serves both ways. On a pause it freezes what has been recorded; on
  // a start it gives the baseline from which the counter resumes that figure.
  if (!fillSpareHalf([](const Figures &Values, uint32_t I) {
        return Values.counter(I) - Values.baseline(I);
      }))
    return false;
  updateElapsed(readClock());
  switchHalves(Paused);
  noteOn(On);
  return true;
}

bool clear() {
  if (!takeSnapshot())
    return false;
  startNextSet(/*KeepsBlocks=*/false);
  return true;
}

bool takeSnapshot() {
  timeline::flush(/*IsLast=*/false);
  updateElapsed(readClock());
  return fillSpareHalf([On = isOn()](const Figures &Values, uint32_t I) {
    return On ? Values.counter(I) : 0;
  });
}

void dropSnapshot() {
  startNextSet(/*KeepsBlocks=*/true);
  dropAnnotations();
}

void updateElapsed(uint64_t Now) {
  if (isOn() && Now > LastUpdate)
    arena::header().ElapsedNs += Now - LastUpdate;
  LastUpdate = Now;
  timeline::noteTime();
}

} // namespace footfall::rt::recording
