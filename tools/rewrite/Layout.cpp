// Four segments are added, in an order that lets each be written once:
//
//   writable   the imported words, the units' states, the dynamic section
//   constant   the units and the jump maps, whose sizes the plans give
//   code       the moved functions
//   constant   what describes that code: unwind tables and symbols

#include "rewrite/Layout.h"
#include "rewrite/Suitability.h"
#include "rewrite/describe/DebugEntries.h"
#include "rewrite/elf/RuntimeLink.h"
#include "rewrite/emit/IndirectJumps.h"
#include "rewrite/emit/Text.h"

using namespace llvm;
using namespace llvm::ELF;

namespace footfall::rewrite {
namespace {

class Layout {
public:
  Layout(const Module &M, ArrayRef<Plan> Plans, const Identities &Known,
         Sources &Debug, Output &Out)
      : M(M), In(M.File), Plans(Plans), Known(Known), Debug(Debug), Out(Out) {}

  Error run(StringRef RuntimeDirectory) {
    Units Described(M, Known, Debug, Plans);
    Out.startSegment(PF_R | PF_W);
    constexpr uint64_t ImportsSize = Imports::Count * sizeof(Address);
    Imports Runtime{
        addZeroes(".footfall.data", ImportsSize + Described.stateSize())
            .address()};
    RuntimeLink Link(Out, Runtime.Table, RuntimeDirectory);

    Out.startSegment(PF_R);
    Address UnitsAt = Out.nextAddress(alignof(abi::Unit));
    Address UnitsEnd =
        UnitsAt +
        Out.add(".footfall.units",
                Described.placedAt(UnitsAt, Runtime.Table + ImportsSize),
                alignof(abi::Unit))
            .Header.sh_size;
    uint64_t MapsSize = 0;
    for (const Plan &P : Plans)
      MapsSize += jumpMapSize(*P.F);
    // No segment may be empty.
    Output::Entry &Maps =
        addZeroes(".footfall.jumps", MapsSize + sizeof(Address));

    Out.startSegment(PF_R | PF_X);
    Text Code(M, Out.nextAddress(Text::Alignment));
    Surroundings Around{Runtime, 0, Maps.address(), Link.oldDynamic(),
                        Link.newDynamic()};
    DebugEntries Entries(In, Debug);
    OriginsWriter Pieces(In.path(),
                         &Debug.file() == &In ? "" : Debug.file().path());
    for (auto [Number, P] : enumerate(Plans)) {
      Around.Descriptor = UnitsAt + Described.descriptorOffset(Number);
      MovedFunction Moved = Code.add(P, Around);
      Pieces.add(Moved.Pieces);
      Entries.add(*P.F, Known.originOf(*P.F), Moved);
      if (uint64_t Size = jumpMapSize(*P.F)) {
        Maps.Bytes->replace(Around.JumpMap - Maps.address(), Size,
                            makeJumpMap(*P.F, Around.JumpMap, Moved.NewPlaces));
        Around.JumpMap += Size;
      }
      if (Moved.Shortcut)
        Parts.push_back(std::move(*Moved.Shortcut));
      for (MovedPart &Part : Moved.Parts)
        Parts.push_back(std::move(Part));
    }
    std::string Origins = Pieces.finish(Code.end());
    // An older C library leaves a program's initialiser for it to call itself.
    Address Initialiser =
        Code.addStart(Runtime, UnitsAt, UnitsEnd, In.tag(DT_INIT));
    if (In.findSegment(PT_INTERP) && In.header().e_entry)
      Out.setEntryPoint(
          Code.addStart(Runtime, UnitsAt, UnitsEnd, In.header().e_entry));
    uint32_t TextIndex = Out.finalIndex(
        Out.add(TextSection, Code.finish(Out), Text::Alignment).Index);

    Out.startSegment(PF_R);
    addUnwindTables();
    std::vector<Copy> Copies = listCopies();
    Link.addTables(Copies, TextIndex);
    disclaimControlFlowProtection();
    if (Error E = Out.makeRoom())
      return E;
    Link.finish(Initialiser);
    extendSymbolTable(Out, Copies, TextIndex);
    Entries.finish(Out);
    Out.setUnloaded(OriginsSection, SHT_PROGBITS, std::move(Origins));
    if (!isUInt<31>(Out.nextAddress(1) - In.findSegment(PT_LOAD)->p_vaddr))
      return In.error("with probes it would span more than 2 GiB, which is "
                      "further than its code can reach");
    return Error::success();
  }

private:
  Output::Entry &addZeroes(StringRef Name, uint64_t Size) {
    return Out.add(Name, std::string(Size, '\0'), sizeof(Address));
  }

  void addUnwindTables() {
    if (!M.Frames)
      return;
    Address HandlersAt = Out.nextAddress(1);
    TableWriter Handlers;
    std::vector<Fde> Added;
    for (const MovedPart &P : Parts) {
      if (P.Old->Unwind)
        Added.push_back({P.Old->Unwind->Common, P.Begin, P.End,
                         P.Old->Guards ? HandlersAt + Handlers.size() : 0,
                         P.UnwindProgram});
      Handlers.append(P.Handlers);
    }
    for (const Plan &P : Plans)
      if (std::optional<std::string> Program = patchedUnwindProgram(*P.F)) {
        Added.push_back(*P.F->Parts[0].Unwind);
        Added.back().Program = M.save(*Program);
      }
    if (Handlers.size())
      Out.add(".footfall.except_table", Handlers.placedAt(HandlersAt), 1);

    std::string Blank(M.Frames->indexSize(Added.size()), '\0');
    const Section *OldIndex = In.findSection(".eh_frame_hdr");
    Output::Entry &Index = OldIndex ? Out.supersede(*OldIndex, Blank)
                                    : addZeroes(".eh_frame_hdr", Blank.size());
    CallFrames::Tables New = M.Frames->write(
        Added, Out.nextAddress(sizeof(Address)), Index.address());
    Index.Bytes->replace(0, New.Index.size(), New.Index);
    Out.supersede(*In.findSection(".eh_frame"), std::move(New.Frames));
  }

  std::vector<Copy> listCopies() const {
    std::vector<Copy> Copies;
    Copies.reserve(Parts.size());
    for (const MovedPart &P : Parts)
      Copies.push_back({P.Old->Symbol, P.Old->Begin, P.Begin, P.End,
                        M.isReaddressed(P.Old->Begin)});
    return Copies;
  }

  /// Moved code has no endbr64 where translated jumps land.
  void disclaimControlFlowProtection() {
    const Section *Note = In.findSection(".note.gnu.property");
    if (!Note || !In.sectionAt(Note->sh_addr))
      return;
    // After the note's header, each property is a type, a size and its data.
    std::vector<uint32_t> Words =
        itemsIn<uint32_t>(In.bytesFrom(Note->sh_addr));
    for (size_t I = 4; I + 2 < Words.size();
         I += 2 + alignTo(Words[I + 1], 8) / 4)
      if (Words[I] == GNU_PROPERTY_X86_FEATURE_1_AND)
        Out.patch(Note->sh_addr + (I + 2) * sizeof(uint32_t),
                  bytesOf(uint32_t{0}));
  }

  const Module &M;
  const ElfFile &In;
  ArrayRef<Plan> Plans;
  const Identities &Known;
  Sources &Debug;
  Output &Out;
  std::vector<MovedPart> Parts;
};

} // namespace

Error layOut(const Module &M, ArrayRef<Plan> Plans, const Identities &Known,
             Sources &Debug, StringRef RuntimeDirectory, Output &Out) {
  return Layout(M, Plans, Known, Debug, Out).run(RuntimeDirectory);
}

} // namespace footfall::rewrite
