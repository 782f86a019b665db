// Feeds the importers with arbitrary bytes, and checks that whatever they
// accept is a sound profile, alone and added to itself.

#include "import/GmonFile.h"
#include "import/Import.h"
#include "profile/Sum.h"

using namespace llvm;
using namespace footfall;
using profile::None;

/// Functions of several sizes, with gaps and cold parts, for gmon.out.
static std::string makeSymbols() {
  imports::Symbols Table{"program"};
  for (uint64_t Start = 0x1000, Size = 1; Start < 0x1500; Start += Size++) {
    std::string Name = "f" + std::to_string(Size);
    Table.Functions[Start] = {Start + Size - Size / 8,
                              Size % 5 ? Start : 0x1000,
                              Name,
                              Name,
                              {"file.c", 1}};
    Table.Lines[Start] = {"file.c", 2};
  }
  return imports::encodeSymbols(Table);
}

static void require(bool Holds) {
  if (!Holds)
    abort();
}

static void check(const profile::Profile &P) {
  auto IsPlace = [&](profile::Position Where) {
    return Where.File == None || Where.File < P.Files.size();
  };
  std::vector<uint64_t> Arriving(P.Contexts.size());
  for (const profile::Call &C : P.Calls) {
    require(C.From < P.Contexts.size() && IsPlace(C.Site));
    // To a child, or back to an ancestor.
    const profile::Context &To = P.Contexts.at(C.To);
    require(To.Parent == C.From || (C.To <= C.From && C.From < To.End));
    Arriving[C.To] += C.Count;
  }
  for (auto [I, C] : enumerate(P.Contexts)) {
    require(I < C.End && C.End <= P.Contexts.size() && IsPlace(C.Site));
    require(P.Threads.at(C.Thread).Set < P.Sets.size());
    require(C.Parent == None
                ? C.Function == None
                : C.Function < P.Functions.size() && C.Parent < I &&
                      C.End <= P.Contexts[C.Parent].End);
    require(!P.HasArcCounts ||
            Arriving[I] == P.self(I)[profile::metric::Calls]);
  }
  for (const profile::Function &F : P.Functions)
    require(IsPlace(F.Start) &&
            (F.Module == None || F.Module < P.Modules.size()));
  for (const profile::Line &L : P.Lines)
    require(L.Function < P.Functions.size() && L.Where.File < P.Files.size());
  for (const profile::Spot &S : P.Spots)
    require(S.Context < P.Contexts.size() && IsPlace(S.Site) &&
            (S.InlinedSite == None || S.InlinedSite < P.InlinedSites.size()) &&
            S.Of < P.Metrics.size());
  for (const profile::StatedTotal &S : P.Stated)
    require(S.Thread < P.Threads.size() && S.Callee < P.Functions.size() &&
            (S.Caller == None || S.Caller < P.Functions.size()));
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  static const std::string Symbols = makeSymbols();
  StringRef Bytes(reinterpret_cast<const char *>(Data), Size);
  imports::decodeSymbols(Bytes);
  imports::recognise(Bytes);
  std::optional<profile::Profile> P =
      expectedToStdOptional(imports::importProfile(Bytes, {"", Symbols}));
  if (!P)
    return 0;
  check(*P);
  profile::Sum Twice;
  Twice.add(*P);
  Twice.add(*P);
  profile::Profile Both = Twice.finish();
  check(Both);
  require(Both.Functions.size() == P->Functions.size());
  return 0;
}
