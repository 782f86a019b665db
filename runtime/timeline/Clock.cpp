// The time-stamp counter is twice as quick to read as clock_gettime, which is
// built on it. But it is a clock only if it runs at one rate, and on every core
// alike: the processor says so, or the kernel has checked.

#include "timeline/Clock.h"
#include "process/Options.h"
#include "x86_64/Processor.h"

namespace footfall::rt::clock {
namespace {

bool isTscInvariant() {
  char Name[16];
  return (readSmallFile("/sys/devices/system/clocksource/clocksource0/"
                        "current_clocksource",
                        Name, sizeof(Name)) &&
          Slice(Name) == "tsc\n") ||
         claimsInvariantTsc();
}

uint64_t scaledRatio(uint64_t Of, uint64_t To) {
  return divide(Of >> (64 - file::RateBits), Of << file::RateBits, To);
}

struct Moment {
  uint64_t Steps, Ns;
};

/// The closest of a few tries, since the thread can lose its core in between.
Moment readBoth() {
  Moment Best{};
  uint64_t Narrowest = UINT64_MAX;
  for (int Try = 0; Try != 3; ++Try) {
    uint64_t Before = readTsc(), Ns = readClock();
    uint64_t Gap = readTsc() - Before;
    if (Gap < Narrowest)
      Best = {(Before + Gap / 2) >> file::StepBits, Ns};
    Narrowest = smaller(Narrowest, Gap);
  }
  return Best;
}

} // namespace

uint64_t readTicks() {
  if (facts().Source == file::Clock::Tsc)
    return readTsc();
  // The C library can be called once the runtime has started.
  if (!arena::header().Budget)
    return readClock();
  timespec Time{};
  keepingVectors([&] { clock_gettime(CLOCK_MONOTONIC, &Time); });
  return Time.tv_sec * Second + Time.tv_nsec;
}

uint64_t readSteps() {
  return (facts().Source == file::Clock::Tsc ? readTicks() : readClock()) >>
         file::StepBits;
}

void choose() {
  bool UsesTsc = options().MayUseTsc && isTscInvariant();
  uint64_t Steps = readClock() >> file::StepBits;
  Moment Now = UsesTsc ? readBoth() : Moment{Steps, Steps << file::StepBits};
  file::TimelineFacts &Time = facts();
  Time.Begin = Time.End = Time.Origin = Now.Steps;
  Time.OriginNs = Now.Ns;
  Time.Rate = uint64_t{1} << (file::StepBits + file::RateBits);
  // Release: the keeper starts to use the rest.
  file::Clock Source = UsesTsc ? file::Clock::Tsc : file::Clock::Monotonic;
  __atomic_store(&Time.Source, &Source, __ATOMIC_RELEASE);
}

void fit() {
  if (file::TimelineFacts &Time = facts(); Time.Source == file::Clock::Tsc)
    if (Moment Now = readBoth(); Now.Steps > Time.Origin)
      Time.Rate = scaledRatio(Now.Ns - Time.OriginNs, Now.Steps - Time.Origin);
}

uint64_t stepsIn(uint64_t Nanoseconds) {
  return scaledRatio(Nanoseconds, facts().Rate);
}

} // namespace footfall::rt::clock
