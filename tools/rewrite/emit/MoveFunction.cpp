// Instructions keep their order and their bytes, apart from jumps and
// %rip-relative operands. An address that the code computes stays the old one,
// so function pointers keep their values.
//
// A landing pad is reached through a stub in the part that throws. So its
// offset from that part's start is positive, as the exception table requires.

#include "rewrite/emit/MoveFunction.h"
#include "rewrite/analyse/StackCopies.h"
#include "rewrite/emit/IndirectJumps.h"
#include "rewrite/emit/Shortcuts.h"

#include "llvm/Support/Endian.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

using Label = Assembler::Label;

class Mover {
public:
  Mover(const Module &M, const Plan &P, const Surroundings &Around)
      : M(M), P(P), F(*P.F), Around(Around), Live(livenessIn(M, F)),
        Out(Around.Runtime), Probe(Out, P, Around.Descriptor, Live), Rows(F),
        IsKept(F.Code.size()), Drafts(F.Parts.size()) {
    // An instruction's label is its index.
    for (size_t I = 0; I != F.Code.size(); ++I)
      Out.newLabel();
    WayOut = Out.newLabel();
    for (auto [Number, C] : enumerate(P.Counters))
      Counters[{C.Instruction, C.Where}].push_back(Number);
  }

  MovedFunction run(Address To, std::vector<Transfer> &Transfers) {
    Draft Short;
    std::vector<std::pair<Index, Label>> InShortcut;
    if (!P.Shortcut.empty())
      InShortcut = addShortcut(Short);
    for (auto [Old, New] : zip_equal(F.Parts, Drafts))
      writePart(Old, New);
    MovedFunction Result{Out.finish(To, Transfers)};
    Result.Pieces = Out.takePieces();
    Result.HasGap = P.hasGap();
    for (auto [I, L] : InShortcut)
      Result.ShortcutPlaces.emplace_back(I, Out.addressOf(L));
    if (!P.Shortcut.empty())
      Result.Shortcut = describeShortcut(Short, Result.ShortcutPlaces);
    for (auto [Old, New] : zip_equal(F.Parts, Drafts))
      Result.Parts.push_back(describe(Old, New));
    for (Index I = 0; I != F.Code.size(); ++I)
      Result.NewPlaces.push_back(IsKept[I] ? Out.addressOf(I) : 0);
    for (Label L : Labels)
      Result.Labels.push_back(Out.addressOf(L));
    return Result;
  }

private:
  struct Draft {
    Label Begin, BodyEnd, End;
    std::vector<Emitter::RowChange> Changes;
    /// By old address.
    std::map<Address, Label> LandingPads;
  };

  const Row *rowAt(Address At) {
    const Row *Old = Rows.at(At);
    if (!P.hasGap() || !Old)
      return Old;
    auto [Wider, IsNew] = WiderRows.try_emplace(Old);
    if (IsNew)
      Wider->second = Old->withGap(GapSize);
    return &Wider->second;
  }

  void useRowAt(Address At) { Out.setRow(rowAt(At)); }

  void openGap() {
    Out.setRow(Rows.at(F.entry()));
    if (P.hasGap())
      Probe.openGap(*rowAt(F.entry()), WayOut, Live.Before[0]);
  }

  /// See Gap::WithWayOut.
  void addWayOut() {
    Out.stub([this] {
      Out.setRow(Rows.at(F.entry()));
      Out.noteLowered(8);
      // An unwinder looks up the byte before a return address.
      Out.raw("\x90");
      Out.bind(WayOut);
      Out.lowerStack(-8);
      Out.ret();
    });
  }

  /// Before a return or a tail call.
  void closeGap(Index At) {
    if (!P.hasGap())
      return;
    Probe.closeGap(*Rows.at(F.Code[At].At));
    if (F.IsPublic)
      Probe.inheritFlags(Live.Before[At]);
  }

  std::vector<std::pair<Index, Label>> addShortcut(Draft &New) {
    New.Begin = Out.here();
    Out.beginPiece(F.entry(), Piece::Start);
    Out.setRow(Rows.at(F.entry()));
    auto Places = writeShortcut(Out, Probe, M, P,
                                {Live, [this] { openGap(); },
                                 [this](Address At) { useRowAt(At); },
                                 [this](const Instruction &I) {
                                   if (P.hasGap() && I.Kind == Flow::Return)
                                     Probe.closeGap(*Rows.at(I.At));
                                   writePlain(I);
                                 }});
    New.BodyEnd = Out.here();
    endDraft(New);
    return Places;
  }

  void endDraft(Draft &New) {
    Out.writeStubs();
    New.End = Out.here();
    New.Changes = Out.takeRowChanges();
  }

  void writePart(const Part &Old, Draft &New) {
    New.Begin = Out.here();
    Out.beginPiece(F.entry(), Piece::Start);
    if (Old.First == 0) {
      openGap();
      Probe.enter(Live.Before[0]);
      if (P.InFrame == Gap::WithWayOut)
        addWayOut();
    }
    useRowAt(Old.Begin);
    auto B = partition_point(
        F.Blocks, [&](const Block &Each) { return Each.First < Old.First; });
    for (Index I = Old.First; I != Old.Last; ++I) {
      Out.bind(I);
      if (B == F.Blocks.end() || I < B->First)
        continue;
      IsKept[I] = true;
      Out.beginPiece(F.Code[I].At, Piece::Probe);
      useRowAt(F.Code[I].At);
      count(I, Counter::Before, Live.Before[I]);
      writeInstruction(I, *B);
      if (I + 1 == B->End)
        endBlock(*B++);
    }

    New.BodyEnd = Out.here();
    if (Old.Guards)
      for (const GuardedRange &R : Old.Guards->ranges())
        if (R.LandingPad && !New.LandingPads.contains(R.LandingPad))
          New.LandingPads[R.LandingPad] =
              wayBackTo(F.instructionAt(R.LandingPad));
    for (Index I : F.Labels)
      if (I >= Old.First && I < Old.Last)
        Labels.push_back(wayBackTo(I));
    endDraft(New);
  }

  Label wayBackTo(Index I) {
    return Out.stub([=, this] {
      useRowAt(F.Code[I].At);
      Probe.resume(Live.Before[I]);
      Probe.recordLanding();
      Out.jump(I);
    });
  }

  void count(Index I, Counter::Place Where, RegisterSet Needed) {
    if (auto Here = Counters.find({I, Where}); Here != Counters.end())
      for (uint32_t Number : Here->second)
        Probe.count(Number, Needed);
  }

  void endBlock(const Block &B) {
    const Instruction &Last = F.Code[B.End - 1];
    if (B.Next != None) {
      useRowAt(Last.end());
      count(B.End - 1, Counter::FallingThrough, F.Blocks[B.Next].LiveIn);
    } else if (Index Next = F.instructionAt(Last.end());
               Last.fallsThrough() && Next != None && Next != 0) {
      Out.jump(Next);
    } else if (Last.fallsThrough()) {
      Out.jumpOut(Last.end());
    }
  }

  void copy(const Instruction &I) {
    Out.move(I.At, [&] { relocate(I); });
  }

  void relocate(const Instruction &I) {
    StringRef Bytes = M.bytesOf(I);
    if (!I.RelativeField)
      return Out.raw(Bytes);
    if (I.TargetUse == Use::Computes && M.isReaddressed(I.Target))
      return Out.leaOut(I.Target,
                        static_cast<Register>(countr_zero(I.Changes)));
    Address Target = I.end() + static_cast<int32_t>(support::endian::read32le(
                                   Bytes.data() + I.RelativeField));
    // The first test of a loop over it may be of any word in the first entry.
    if (Target - Around.OldDynamic < sizeof(ELF::Elf64_Dyn))
      Target += Around.NewDynamic - Around.OldDynamic;
    Out.copy(Bytes, I.RelativeField, Target);
  }

  void writePlain(const Instruction &I) {
    if (auto Repeats =
            M.SwitchesStacks ? repetitionOf(M.bytesOf(I)) : std::nullopt;
        Repeats && Repeats->Copies)
      Probe.announceStringCopy(Repeats->ItemSize);
    // A nop costs no cycles, and aligns nothing any more.
    if (!I.IsFiller || I.Cycles)
      copy(I);
  }

  void writeInstruction(Index At, const Block &B) {
    const Instruction &I = F.Code[At];
    switch (I.Kind) {
    case Flow::Next:
      if (std::optional<uint32_t> Number = workCounter(At))
        Probe.countRepeats(*Number, *priceAt(M, P, At), Live.Before[At]);
      [[fallthrough]];
    case Flow::Stop:
      return writePlain(I);
    case Flow::Call:
    case Flow::IndirectCall:
      return writeCall(At, B);
    case Flow::Return:
      closeGap(At);
      return writeReturn(Live.Before[At], [&] { copy(I); });
    case Flow::Jump:
      return B.Taken == None
                 ? writeTailCall(At)
                 : Out.move(I.At, [&] { Out.jump(F.Blocks[B.Taken].First); });
    case Flow::Branch:
      return writeBranch(At, B);
    case Flow::IndirectJump:
      return writeIndirectJump(At);
    }
  }

  void writeBranch(Index At, const Block &B) {
    const Instruction &I = F.Code[At];
    Label Target = B.Taken == None ? Out.stub([=, this] { writeTailCall(At); })
                                   : F.Blocks[B.Taken].First;
    if (Counters.contains({At, Counter::Taken}))
      Target = Out.stub([=, this, Needed = F.Blocks[B.Taken].LiveIn] {
        count(At, Counter::Taken, Needed);
        Out.jump(Target);
      });
    Out.move(I.At, [&] {
      if (I.Condition == Instruction::CountBranch)
        Out.countBranch(M.bytesOf(I), Target);
      else
        Out.jump(Target, I.Condition);
    });
  }

  void writeIndirectJump(Index At) {
    Callee To = calleeOf(M, F.Code[At]);
    auto Leave = [=, this] {
      if (P.siteAt(At) || To.Kind == Callee::Profiler)
        return writeTailCall(At);
      // It takes the frame along, and any gap in it.
      copy(F.Code[At]);
    };
    if (To.Kind == Callee::Indirect && F.HasTables)
      translateJump(Out, F, Around.JumpMap, To.Pointer,
                    Live.Before[At] | Probe.held(), Live.InTables, Leave);
    else
      Leave();
  }

  std::optional<uint32_t> workCounter(Index At) const {
    auto Here = Counters.find({At, Counter::InLibrary});
    return Here == Counters.end() ? std::nullopt
                                  : std::optional(Here->second.front());
  }

  /// Null unless the call's work is counted once it has returned.
  const instrument::LibraryWork *workAfter(Index At) const {
    const Instruction &I = F.Code[At];
    const auto *Work = workCounter(At) ? P.siteAt(At)->To.Work : nullptr;
    return Work && (I.isCall() ? Work->isKnownAfter() && F.partAt(I.end())
                               : Work->undoesTailCall())
               ? Work
               : nullptr;
  }

  /// \p Needed is what the function goes on to use.
  void callAndCount(Index At, RegisterSet Needed, function_ref<void()> Call,
                    int32_t Pushed = 0) {
    Out.lowerStack(Pushed);
    Probe.callForWork(*workAfter(At), Call);
    Out.lowerStack(-Pushed);
    Needed |= setOf(Rax) | setOf(Rdx);
    Probe.resume(Needed);
    Probe.countWork(*workCounter(At), *workAfter(At), /*IsAfter=*/true, Needed);
  }

  /// Returns the site, which is null for a call to the profiler.
  const CallSite *probeSite(Index At) {
    const CallSite *Site = P.siteAt(At);
    if (workCounter(At) && !workAfter(At))
      Probe.countWork(*workCounter(At), *Site->To.Work, /*IsAfter=*/false,
                      Live.Before[At]);
    const bool Returns = Site && (Site->To.Around || workAfter(At));
    if (Site && M.SwitchesStacks && copiesMemory(Site->To))
      Probe.announceCopyCall();
    if (Site && Site->To.Locks)
      Probe.noteLock(*Site->To.Locks);
    if (Site)
      Probe.beforeCall(*Site, Returns, Live.Before[At]);
    // Any other tail call may yet be handed over, and its event with it.
    if (Site && (!Site->IsTail || Returns))
      Probe.recordCall(*Site);
    if (Site && Site->To.Around)
      Probe.announce(Site->To.Around);
    return Site;
  }

  /// Whether it returns at once after the call, with no use for its node.
  bool needsNodeAfter(Index At, const Block &B) const {
    constexpr Index LongestEpilogue = 10;
    if (At + 1 == B.End)
      return F.partAt(F.Code[At].end());
    if (F.IsPublic || F.Code[B.End - 1].Kind != Flow::Return ||
        B.End - At > LongestEpilogue)
      return true;
    for (Index I = At + 1; I != B.End; ++I)
      if (F.Code[I].isCall() || Counters.contains({I, Counter::Before}))
        return true;
    return false;
  }

  static Transfer::Kind wayOf(const CallSite *Site) {
    return Site && Site->TakesShortcut ? Transfer::ToShortcut
                                       : Transfer::ToEntry;
  }

  void writeCall(Index At, const Block &B) {
    const Instruction &I = F.Code[At];
    const CallSite *Site = probeSite(At);
    auto Call = [&] {
      // Going without the PLT saves about as much as a lock's note costs.
      if (Site && Site->To.Locks)
        Out.move(I.At, [&] { Out.call(Site->To.Pointer); });
      else if (I.Kind == Flow::Call)
        Out.move(I.At, [&] { Out.callOut(I.Target, wayOf(Site)); });
      else
        copy(I);
    };
    if (workAfter(At)) {
      callAndCount(At, Live.After[At], Call);
      return Probe.recordReturn(*Site);
    }
    Call();
    if (Site && Site->To.Around)
      Probe.announceReturn();
    if (!Site)
      Probe.reload();
    if (Site && (needsNodeAfter(At, B) ||
                 (Site->After != Stamp::None && F.partAt(I.end())))) {
      RegisterSet Needed = Live.After[At];
      Site->KeepsCursor ? Probe.stepBack(*Site, Needed) : Probe.resume(Needed);
      Probe.recordReturn(*Site);
    }
  }

  /// Calls what the jump \p I leads to. \p Pushed bytes have realigned the
  /// stack.
  void callInstead(const Instruction &I, const CallSite *Site, int32_t Pushed) {
    if (I.Kind == Flow::IndirectJump)
      Out.call(Out.adjusted(targetOperand(M.bytesOf(I), I.At)));
    else
      Out.callOut(I.Target, wayOf(Site));
    Out.lowerStack(-Pushed);
  }

  void writeTailCall(Index At) {
    const Instruction &I = F.Code[At];
    closeGap(At);
    const CallSite *Site = probeSite(At);
    if (workAfter(At))
      // In a stub, which lets exceptions through.
      return Out.jump(Out.stub([=, this, &I] {
        callAndCount(At, /*Needed=*/0, [&] { callInstead(I, Site, 0); }, 8);
        writeReturn(AllRegisters, [this] { Out.ret(); });
      }));
    if (!Site || Site->To.Around) {
      // Something has to follow it, so its arguments on the stack are copied.
      // Only execl and its kin can have more than one there.
      constexpr int32_t LongestList = 31;
      int32_t Copied =
          8 * (Site && Site->To.Name.starts_with("execl") ? LongestList : 1);
      for (int32_t Done = 0; Done != Copied; Done += 8) {
        Out.push({Rsp, Copied});
        Out.noteLowered(8);
      }
      callInstead(I, Site, Copied);
      if (Site) {
        Probe.announceReturn();
        Probe.resume(AllRegisters);
      } else {
        Probe.reload();
      }
      return writeReturn(AllRegisters, [this] { Out.ret(); });
    }

    Label Jump = Out.newLabel();
    if (F.IsPublic)
      Out.jump(Out.stub([=, this, &I] {
        Probe.handOver(*Site);
        // Only the ordinary entry can take a visit over.
        Out.jump(Site->TakesShortcut
                     ? Out.stub([this, &I] { Out.jumpOut(I.Target); })
                     : Jump,
                 Equal);
        Out.lowerStack(8);
        callInstead(I, Site, 8);
        Probe.leave();
        Out.ret();
      }),
               NotEqual);
    Probe.recordCall(*Site);
    Out.bind(Jump);
    if (I.Kind == Flow::IndirectJump)
      copy(I);
    else
      Out.move(I.At, [&] { Out.jumpOut(I.Target, wayOf(Site)); });
  }

  void writeReturn(RegisterSet Needed, function_ref<void()> Return) {
    Label Done = Out.newLabel();
    if (F.IsPublic) {
      Probe.testForVisit(Needed);
      Out.jump(Out.stub([=, this] {
        Probe.leave();
        Out.jump(Done);
      }),
               NotEqual);
    }
    Out.bind(Done);
    Return();
  }

  MovedPart describeFrames(const Part &Old, const Draft &New) {
    MovedPart Result{&Old, Out.addressOf(New.Begin), Out.addressOf(New.BodyEnd),
                     Out.addressOf(New.End)};
    if (Old.Unwind) {
      RowWriter Table(*Old.Unwind->Common, Rows.of(Old).front(), Result.Begin);
      for (auto [From, Holds, Shift] : New.Changes)
        if (Address At = Out.addressOf(From); Holds && At != Result.End)
          Table.add(At, *Holds, Shift);
      Result.UnwindProgram = Table.program();
    }
    return Result;
  }

  MovedPart describeShortcut(const Draft &New,
                             ArrayRef<std::pair<Index, Address>> Places) {
    MovedPart Result = describeFrames(F.Parts[0], New);
    const std::optional<Handlers> &Guards = F.Parts[0].Guards;
    if (!Guards)
      return Result;
    // It has no landing pads, but the gaps between ranges stop exceptions.
    std::vector<GuardedRange> Ranges;
    for (auto [I, At] : Places) {
      bool IsOpen = !Ranges.empty() && Ranges.back().End == Result.End;
      if (bool Passes = Guards->rangeAt(F.Code[I].At); Passes && !IsOpen)
        Ranges.push_back({At, Result.End, 0, 0});
      else if (!Passes && IsOpen)
        Ranges.back().End = At;
    }
    Result.Handlers = Guards->write(Result.Begin, Ranges);
    return Result;
  }

  MovedPart describe(const Part &Old, const Draft &New) {
    MovedPart Result = describeFrames(Old, New);
    if (!Old.Guards)
      return Result;
    auto Place = [&](Address At) {
      return At == Old.End ? Result.BodyEnd
                           : Out.addressOf(F.instructionAt(At));
    };
    std::vector<GuardedRange> Ranges;
    for (auto [Begin, End, Pad, Action] : Old.Guards->ranges())
      Ranges.push_back({Place(Begin), Place(End),
                        Pad ? Out.addressOf(New.LandingPads.at(Pad)) : 0,
                        Action});
    // A tail call that became an ordinary one lets exceptions through.
    Ranges.push_back({Result.BodyEnd, Result.End, 0, 0});
    Result.Handlers = Old.Guards->write(Result.Begin, Ranges);
    return Result;
  }

  const Module &M;
  const Plan &P;
  const Function &F;
  const Surroundings &Around;
  const Liveness Live;
  Emitter Out;
  ProbeWriter Probe;
  FunctionRows Rows;
  std::map<const Row *, Row> WiderRows;
  std::vector<bool> IsKept;
  DenseMap<std::pair<Index, uint8_t>, SmallVector<uint32_t, 1>> Counters;
  /// By part.
  std::vector<Draft> Drafts;
  std::vector<Label> Labels;
  Label WayOut = 0;
};

} // namespace

MovedFunction moveFunction(const Module &M, const Plan &P,
                           const Surroundings &Around, Address To,
                           std::vector<Transfer> &Transfers) {
  return Mover(M, P, Around).run(To, Transfers);
}

} // namespace footfall::rewrite
