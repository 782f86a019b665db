// Each old entry gets a jump to the new code, for calls through pointers. It
// takes five bytes, and can run on into the gap after the function.
//
// A shorter function gets a two-byte jump to an island: a full jump in the old
// body of a neighbour. That body must be one that cannot run any more.
// Failing that, every pointer to the function is changed. Only
// position-independent code says which those are.

#include "rewrite/analyse/Module.h"

#include <set>

using namespace llvm;

namespace footfall::rewrite {
namespace {

constexpr uint64_t ShortJumpSize = 2;
/// The most that a hook overwrites: an endbr64, and a jump to any address.
constexpr uint64_t LongestHook = 20;

/// Whether a patch from \p Begin to \p End would hide no other way in.
bool isInOneBlock(const Function &F, Address Begin, Address End) {
  for (Address At = Begin + 1; At != End; ++At)
    if (Index I = F.instructionAt(At);
        I != None && F.blockStartingAt(I) != None)
      return false;
  return End <= F.partAt(Begin)->End;
}

class Placer {
public:
  explicit Placer(Module &M) : M(M) {
    for (const Function &F : M.Functions)
      for (const Instruction &I : F.Code)
        if (!F.isMoved() && I.TargetUse != Use::None)
          Pinned.insert(I.Target);
  }

  void placeOwn(Function &F, Address Stop) const {
    if (!hasRoom(F, F.entry(), PatchSize))
      return;
    Address Begin = afterPadding(F);
    // A breakpoint in the middle of the jump would send it astray.
    bool IsInTheWay = Stop - Begin < PatchSize &&
                      isInOneBlock(F, F.entry(), Stop + PatchSize);
    F.Patches.push_back({Begin, IsInTheWay ? Stop : Begin, F.entry()});
    // With no tables, no old code runs once all the labels have patches.
    bool IsDead = !F.HasTables && (F.Parts.size() == 1 || !F.Symbols.empty());
    if (!IsDead || !placeLabels(F, /*IsDead=*/true)) {
      F.Patches.truncate(1);
      placeLabels(F, /*IsDead=*/false);
    }
  }

  /// If only moved code calls it, it can do without.
  void placeShort(Function &F) {
    if ((hasRoom(F, F.entry(), ShortJumpSize) && placeIsland(F)) || !F.IsPublic)
      return;
    F.IsReaddressed = M.File.isPositionIndependent() && !F.IsResolver &&
                      !Pinned.contains(F.entry());
    if (!F.IsReaddressed)
      F.refuse("it is too short to hold a jump");
  }

private:
  /// A hook may count on an endbr64 or on nops at the entry, and on what
  /// follows them being the function. So they stay, if there is room.
  static Address afterPadding(const Function &F) {
    auto First = find_if(F.Code, [](const Instruction &I) { return I.Cycles; });
    return F.MayBeHooked && First < F.Code.begin() + F.Parts[0].Last &&
                   isInOneBlock(F, F.entry(), First->At + PatchSize)
               ? First->At
               : F.entry();
  }

  /// Whether each got a patch. One without leads into the old code.
  bool placeLabels(Function &F, bool IsDead) const {
    bool HasAll = true;
    for (Index I : F.Labels)
      if (std::optional<Patch> New = patchFor(F, F.Code[I].At, IsDead))
        F.Patches.push_back(*New);
      else
        HasAll = false;
    return HasAll;
  }

  std::optional<Patch> patchFor(const Function &F, Address Label,
                                bool IsDead) const {
    auto IsFree = [&](Address At, uint64_t Size) {
      bool IsPadding = At >= F.entry() && At < F.Patches[0].Begin;
      return !IsPadding && hasRoom(F, At, Size) &&
             all_of(
                 within(M.Computed, At, At + Size),
                 [&](Address Other) { return Other == At && At == Label; }) &&
             none_of(F.Patches, [&](const Patch &P) {
               return (P.Begin < At + Size && At < P.end()) ||
                      (P.IsIsland && P.For + 1 == At);
             });
    };
    if (IsFree(Label, PatchSize) &&
        (IsDead || isInOneBlock(F, Label, Label + PatchSize)))
      return Patch{Label, Label, Label};
    Address From = Label + ShortJumpSize;
    if (IsDead && IsFree(Label, ShortJumpSize))
      for (Address At = From + INT8_MIN; At != From + INT8_MAX; ++At)
        if (F.partAt(At) && At != Label && At != Label + 1 &&
            IsFree(At, PatchSize))
          return Patch{At, At, Label, /*IsIsland=*/true};
    return std::nullopt;
  }

  /// In the part that holds \p At, and in the gap after that.
  bool hasRoom(const Function &F, Address At, uint64_t Size) const {
    const Part &P = *F.partAt(At);
    Address End = P.End;
    while (End < At + Size && !F.Code[P.Last - 1].fallsThrough()) {
      std::optional<Instruction> I = decode(M.File.bytesFrom(End), End);
      if (!I || !I->IsFiller || M.functionAt(End) ||
          !M.symbolsAt(End).empty() ||
          M.File.sectionAt(End) != M.File.sectionAt(At))
        break;
      End = I->end();
    }
    return End >= At + Size;
  }

  bool isClosed(const Function &F) const {
    const Part &P = F.Parts[0];
    return F.isMoved() && !F.Patches.empty() && F.Parts.size() == 1 &&
           !F.HasTables && within(M.Computed, P.Begin + 1, P.End).empty() &&
           within(M.Stored, P.Begin + 1, P.End).empty();
  }

  /// False if there is no host in reach.
  bool placeIsland(const Function &F) {
    Address From = F.entry() + ShortJumpSize;
    Address Lowest = From - std::min<Address>(From, -INT8_MIN),
            Highest = From + INT8_MAX;
    auto Host = partition_point(M.Functions, [&](const Function &Each) {
      return Each.Parts[0].End <= Lowest;
    });
    for (; Host != M.Functions.end() && Host->entry() < Highest; ++Host) {
      if (!isClosed(*Host))
        continue;
      Address At =
          std::max({Lowest, Host->Patches.back().end(),
                    Host->MayBeHooked ? Host->entry() + LongestHook : 0});
      if (At <= Highest && At + PatchSize <= Host->Parts[0].End) {
        Host->Patches.push_back({At, At, F.entry(), /*IsIsland=*/true});
        return true;
      }
    }
    return false;
  }

  Module &M;
  /// The addresses in code that stays as it is.
  std::set<Address> Pinned;
};

} // namespace

void placePatches(Module &M, function_ref<Address(const Function &)> StopIn) {
  Placer Places(M);
  for (Function &F : M.Functions)
    if (F.isMoved())
      Places.placeOwn(F, StopIn(F));
  for (Function &F : M.Functions)
    if (F.isMoved() && F.Patches.empty())
      Places.placeShort(F);
}

} // namespace footfall::rewrite
