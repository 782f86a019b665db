// Probes know a callee only by a hash of its symbol. The symbol itself is among
// the strings at the start of a unit's metadata, which is unpacked here, once
// for each function that turns out slow. The runtime has no demangler, so the
// user's name is encoded instead.

#include "timeline/SlowCalls.h"
#include "arena/SearchTree.h"
#include "output/Compressor.h"
#include "output/Save.h"
#include "process/Options.h"
#include "tree/Nodes.h"

namespace footfall::rt::slow {
namespace {

/// So that a function that is always slow does not fill the disk.
constexpr uint32_t MostSaves = 100;

using Name = String<2 * LongestFunctionName>;

bool IsNoticed;
uint32_t NumSaves;
/// Hashes that have been looked into. The low bit is the answer.
uint32_t Known[256];

/// "a::b" is "1a1b" in a C++ symbol, and "a.b" is "a__b" in an Ada one.
void encode(Slice Wanted, bool IsCxx, Slice Separator, Name &Out) {
  Out.clear();
  for (Slice Part; !(Part = Wanted.takeWord(":.")).empty();)
    (IsCxx ? Out << Part.size() : Out << (Out.size() ? Separator : "")) << Part;
}

bool isCxxSymbolOf(Slice Symbol, Slice Wanted) {
  static Name Encoded;
  encode(Wanted, /*IsCxx=*/true, "", Encoded);
  if (Symbol.drop(Symbol.startsWith("_ZL") ? 3 : 2).startsWith(Encoded.slice()))
    return true;
  // A nested name ends, or goes on to its template's arguments or its tag.
  Slice After = Symbol.drop(Symbol.find(Encoded.slice()) + Encoded.size());
  return Symbol.startsWith("_ZN") && !After.empty() &&
         Slice("EIB").contains(After.take(1));
}

bool isSymbolOf(Slice Symbol, Slice Wanted) {
  if (Symbol == Wanted)
    return true;
  if (Symbol.startsWith("_Z"))
    return isCxxSymbolOf(Symbol, Wanted);
  // Less a compiler's suffix, as in "f.isra.0".
  Symbol = Symbol.take(Symbol.find("."));
  static Name Encoded;
  bool IsFortran = Symbol.contains("_MOD_");
  encode(Wanted, /*IsCxx=*/false, IsFortran ? "_MOD_" : "__", Encoded);
  Symbol = Symbol.drop(IsFortran ? 2 : Symbol.startsWith("_ada_") ? 5 : 0);
  if (!Symbol.startsWith(Encoded.slice()))
    return false;
  // An Ada overload has a number, and a protected operation a letter.
  Slice Rest = Symbol.drop(Encoded.size());
  uint64_t Number = 0;
  if (Slice Digits = Rest.drop(2);
      Rest.startsWith("__") && Digits.takeNumber(Number))
    Rest = Digits;
  return Rest.empty() || (Rest == "P" && Wanted.contains("."));
}

bool unitHasWantedSymbol(const abi::Unit &Unit, uint32_t Hash) {
  Buffer Memory;
  image::Bytes Metadata =
      decompress({pointerTo<char>(addressOf(&Unit) + Unit.metadataOffset()),
                  Unit.MetadataSize},
                 Memory);
  Slice Rest(Metadata.Data, Metadata.Size);
  bool Found = false;
  for (uint64_t Left = Rest.takeLeb128(); Left && !Found; --Left) {
    uint64_t Size = Rest.takeLeb128();
    Slice Text = Rest.take(Size);
    Rest = Rest.drop(Size);
    Found = hashOf(Text) == Hash &&
            isSymbolOf(Text, options().SlowFunction.slice());
  }
  Memory.release();
  return Found;
}

} // namespace

bool isWatched() { return options().SlowFunction.size(); }

void noteCall(uint32_t Id) {
  const Slot *S = arena::at<Slot>(Id * image::Alignment);
  const Node *Caller =
      S && arena::contains(addressOf(S)) ? ownerOf(S) : nullptr;
  const Node *Callee = Caller ? childIn(*S) : nullptr;
  const Node *Named = Callee ? Callee : Caller;
  if (!Named || Named->Type != NodeKind::Function)
    return;
  const abi::Function &F = descriptorOf(*Named);
  uint32_t Hash =
      Callee ? F.NameHash : siteWord(*Caller, *S) & abi::SiteHashMask;
  uint32_t &Answer = Known[mixHash(Hash) >> 56];
  if ((Answer & ~1U) != Hash)
    Answer = Hash | unitHasWantedSymbol(abi::Unit::of(F), Hash);
  IsNoticed |= Answer & 1;
}

void saveIfNoticed() {
  if (!IsNoticed || NumSaves == MostSaves)
    return;
  static Name Note;
  Note.clear() << "A call to " << options().SlowFunction.slice()
               << " took longer than " << options().SlowNs / Microsecond
               << " us.";
  if (++NumSaves == MostSaves)
    Note << " No more sets will be saved for that.";
  arena::addText(Note.slice(), image::Kind::Annotation);
  saveSet();
  IsNoticed = false;
}

void forgetNotice() { IsNoticed = false; }

} // namespace footfall::rt::slow
