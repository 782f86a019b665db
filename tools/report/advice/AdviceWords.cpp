// For each kind of advice: what was found, how that is known, and what to try.

#include "names/ShortNames.h"
#include "report/advice/AdviceView.h"
#include "report/format/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using footfall::analysis::Advice;

namespace footfall::report {
namespace {

class Describer {
public:
  Describer(const Profile &P, const Advice &A) : P(P), A(A) {}

  AdviceWords run() const {
    switch (A.Is) {
    case Advice::Unoptimised:
      return {"unoptimised", "The code was compiled without optimisation.",
              formatCount(A.Count, "function") + " that ran had -O0.",
              "Build with -O2, and profile again."};
    case Advice::NotInlined:
      return {"inlining", other() + " is brief, but is not inlined.",
              briefCalls() + " The compiler says: " + A.Detail + ".",
              StringRef(A.Detail).contains("noinline")
                  ? "Take its noinline attribute away."
              : StringRef(A.Detail).contains("cost=never")
                  ? "Move what the compiler names to a function of its own."
                  : "Move its rare paths to a function of their own, or mark "
                    "it always_inline."};
    case Advice::OtherUnit:
      return {"inlining", other() + " is brief, but cannot be inlined.",
              briefCalls() + " Its definition is in another source file.",
              "Define it in a header, or build with -flto."};
    case Advice::OneTarget:
      return {
          "indirect-call", "An indirect call has one target, " + other() + ".",
          briefCalls() + " That is " + formatShare(A.Count, A.OutOf) +
              " of the calls made there.",
          "Call it directly, so that it can be inlined: mark the class "
          "final, pass a lambda or a template argument, or test the pointer "
          "first."};
    case Advice::Reordering:
      return loop(
          "If the order of its arithmetic does not matter, put '#pragma "
          "clang loop vectorize(enable)' before it.");
    case Advice::Aliasing:
      return loop(
          "Its stores might change its own bounds or pointers. Copy "
          "those to local variables first, or declare them __restrict.");
    case Advice::SetsErrno:
      return loop("If nothing reads errno after it, build with "
                  "-fno-math-errno.");
    case Advice::Copies:
      return {"copy", "Data is copied again and again.", callsWithBytes(),
              "Pass it by reference, move it, or keep a view of it."};
    case Advice::Shifts:
      return {
          "copy", "An array's contents are moved again and again.",
          callsWithBytes(),
          "If that is to insert or erase, use a deque, work at the back, or "
          "do many at once."};
    case Advice::Temporaries:
      return {"temporary-allocations", "Blocks are allocated only to be freed.",
              formatv("{0} of its {1} were freed before the next.",
                      formatCount(A.Count), formatCount(A.OutOf, "allocation")),
              "Keep one buffer outside the loop, or put it on the stack."};
    case Advice::Allocations:
      return {"allocations", "Much of the time goes on allocating.",
              "It made " + formatCount(A.Count, "allocation") + ".",
              "Reuse the blocks, keep the objects by value, or take them from "
              "an arena."};
    case Advice::Regrowths:
      return {"regrowth", "A container grows again and again.",
              "It was made larger " + formatCount(A.Count, "time") + ".",
              "Reserve its size first, or keep it from one use to the next."};
    case Advice::Stall:
      return {"stall", "The processor is stalled, most likely on memory.",
              formatv("The function ran for {0:f1} ns for each of its {1} "
                      "counted cycles; computing takes under 0.5 ns.",
                      static_cast<double>(A.StakeNs) /
                          static_cast<double>(std::max<uint64_t>(A.Count, 1)),
                      formatRounded(A.Count)),
              "Keep what is read together, read it in order, or prefetch it."};
    case Advice::PageFaults:
      return {"page-faults", "Fresh memory is touched, and the kernel maps it.",
              "The function had " + formatCount(A.Count, "page fault") + ".",
              "Reuse the memory, or ask for huge pages with madvise."};
    case Advice::TinyCalls:
      return {"system-calls", "There are many tiny system calls.",
              callsWithBytes(),
              "Buffer the data and make one call for many; write '\\n' for "
              "std::endl."};
    case Advice::Unbuffered:
      return {"system-calls",
              "Each small write to a stream goes to the kernel.",
              callsWithBytes(),
              "Give the stream a full buffer with setvbuf; stderr has none."};
    case Advice::Opens:
      return {"system-calls", "Files are opened again and again.",
              callsWithBytes(),
              "If it is the same file each time, open it once and keep it."};
    case Advice::Contention:
      return {"lock",
              "Work is done under the contended lock" +
                  (A.Detail.empty() ? "" : " " + A.Detail) + ".",
              formatv("Other threads waited for {0}, and for {1} of that the "
                      "holder was {2}.",
                      formatTime(A.StakeNs), formatShare(A.Count, A.StakeNs),
                      A.Other == None ? "here" : "in " + other()),
              "Do this work before taking the lock or after giving it up, or "
              "give each part of the data its own lock."};
    }
    llvm_unreachable("every kind has its words");
  }

private:
  std::string other() const {
    constexpr size_t Longest = 60;
    return analysis::fitName(P.labelOf(A.Other), Longest);
  }

  std::string briefCalls() const {
    return "It was called " + formatCount(A.Count, "time") + ".";
  }

  std::string callsWithBytes() const {
    // Amounts are counted in units of several bytes.
    constexpr uint64_t Fewest = 16;
    return formatCount(A.Count, "call") + " of " + other() +
           (!A.Bytes            ? ""
            : *A.Bytes < Fewest ? ", each for a few bytes"
                                : ", each for about " + formatBytes(*A.Bytes)) +
           ".";
  }

  AdviceWords loop(StringRef Suggestion) const {
    return {"vectorisation", "A loop is not vectorised.",
            formatv("It made {0} in {1}. The compiler says: {2}.",
                    formatCount(A.Count, "trip"), formatCount(A.OutOf, "run"),
                    A.Detail),
            Suggestion.str()};
  }

  const Profile &P;
  const Advice &A;
};

} // namespace

AdviceWords describeAdvice(const Profile &P, const Advice &Each) {
  return Describer(P, Each).run();
}

std::vector<std::string> describeAdviceLimits(const Profile &P) {
  std::vector<std::string> Limits;
  if (!P.has(metric::Cycles))
    Limits.push_back("For advice on loops and stalls, " +
                     analysis::HowToCountCycles.str() + ".");
  if (!P.Metrics.findOfHeap(profile::Allocations))
    Limits.push_back("For more on allocations, " +
                     analysis::HowToRecordHeap.str() + ".");
  return Limits;
}

} // namespace footfall::report
