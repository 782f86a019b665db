// What is known of the code in one file. Each step of the analysis adds to it.

#ifndef FOOTFALL_REWRITE_ANALYSE_MODULE_H
#define FOOTFALL_REWRITE_ANALYSE_MODULE_H

#include "rewrite/decode/StackUse.h"
#include "rewrite/unwind/Handlers.h"
#include "rewrite/unwind/Rows.h"

#include "llvm/Support/StringSaver.h"

#include <unordered_map>

namespace footfall::rewrite {

/// Of an instruction or a block in its function, or a function in its module.
using Index = uint32_t;
constexpr Index None = UINT32_MAX;

/// One stretch of a function's code.
struct Part {
  Address Begin, End;
  /// Null for code that is known only from a symbol.
  const Fde *Unwind = nullptr;
  std::optional<Handlers> Guards;
  /// Its instructions, in the function's Code.
  Index First = 0, Last = 0;
  llvm::StringRef Symbol;

  bool contains(Address At) const { return At >= Begin && At < End; }
};

struct Block {
  Index First, End;
  /// By falling through, and by a direct jump.
  Index Next = None, Taken = None;
  /// One of the function's indirect jumps may lead here.
  bool IsInTable = false;
  /// The unwinder, or another function's jump, may lead here.
  bool IsResumed = false;
  RegisterSet LiveIn = 0;
};

/// Of %r10 and %r11, at one instruction. See Doubts.cpp.
struct Doubt {
  /// What unknown code that it leads to may be given.
  uint16_t MayPass = 0;
  /// What a call has destroyed, and nothing is seen to read.
  uint16_t UnsetBefore = 0, UnsetAfter = 0;
};

constexpr uint64_t PatchSize = 5;

/// A jump that overwrites old code.
struct Patch {
  /// Nops lead from the first to the jump.
  Address Begin, Jump;
  /// It goes to the new place of this entry or label.
  Address For;
  /// A short jump there leads to it.
  bool IsIsland = false;

  Address end() const { return Jump + PatchSize; }
};

enum class Fate : uint8_t {
  Moved,
  /// It cannot be moved safely.
  Refused,
  /// It is not wanted, or it has probes already.
  Ignored,
};

struct Function {
  /// The first holds the entry. The others are the compiler's cold parts.
  llvm::SmallVector<Part, 1> Parts;
  std::vector<Instruction> Code;
  /// The best name comes first.
  llvm::SmallVector<const Symbol *, 1> Symbols;

  Fate Is = Fate::Moved;
  std::string Reason;
  /// Code without probes may enter it.
  bool IsPublic = false;
  bool IsResolver = false;
  /// The program can find its entry, and so may write a jump there.
  bool MayBeHooked = false;

  // From findBlocks.
  std::vector<Block> Blocks;
  /// Instructions that another function may jump to, as __builtin_longjmp does.
  llvm::SmallVector<Index, 0> Labels;
  bool HasCalls = false, HasTables = false, CanReturn = false;
  /// It keeps data below the stack pointer.
  bool UsesRedZone = false;

  // From placePatches.
  llvm::SmallVector<Patch, 1> Patches;
  /// It has no jump, so its address is the new one wherever it is taken.
  bool IsReaddressed = false;

  // From findLiveness.
  RegisterSet Changes = 0;
  /// Those of %r10 and %r11 that it takes, and that its callers need after it.
  RegisterSet Input = 0, Output = 0;
  /// Those of the two that a call to it may overwrite.
  RegisterSet Destroys = 0;
  /// By instruction.
  std::vector<Doubt> Doubts;

  Address entry() const { return Parts.front().Begin; }
  llvm::StringRef symbol() const { return Parts.front().Symbol; }
  bool isMoved() const { return Is == Fate::Moved; }
  void refuse(const llvm::Twine &Why);

  llvm::ArrayRef<Instruction> codeOf(const Block &B) const {
    return llvm::ArrayRef(Code).slice(B.First, B.End - B.First);
  }
  bool hasIndirectJump() const;
  /// Whether the block goes on into whatever follows the function.
  bool runsOff(const Block &B) const {
    const Instruction &Last = Code[B.End - 1];
    return B.Next == None && Last.fallsThrough() && !Last.isCall();
  }
  const Part *partAt(Address At) const;
  /// None unless one starts there.
  Index instructionAt(Address At) const;
  Index blockStartingAt(Index Instruction) const;
  /// Whether \p I is a direct jump that stays inside.
  bool holdsTargetOf(const Instruction &I) const {
    return (I.Kind == Flow::Jump || I.Kind == Flow::Branch) && partAt(I.Target);
  }
};

/// A function's unwind rows, worked out for each part when they are first
/// needed.
class FunctionRows {
public:
  explicit FunctionRows(const Function &F) : F(F), ByPart(F.Parts.size()) {}

  /// Empty if it has no table.
  llvm::ArrayRef<Row> of(const Part &P);
  /// Null where there is none.
  const Row *at(Address At);

private:
  const Function &F;
  llvm::SmallVector<std::vector<Row>, 1> ByPart;
};

struct Module {
  explicit Module(const ElfFile &File) : File(File) {}

  const ElfFile &File;
  std::optional<CallFrames> Frames;
  /// By address.
  std::vector<Symbol> Symbols;
  std::unordered_map<Address, Relocation> Relocations;
  /// By entry.
  std::vector<Function> Functions;
  /// The addresses that code computes and that data holds, sorted.
  std::vector<Address> Computed, Stored;
  /// It may have coroutines, and so may copy their stacks.
  bool SwitchesStacks = false;

  /// Null unless it starts there.
  const Function *functionAt(Address At) const;
  Function *functionAt(Address At) {
    return const_cast<Function *>(std::as_const(*this).functionAt(At));
  }
  /// The function that \p I calls or jumps to directly, if it is a known one.
  const Function *destinationOf(const Instruction &I) const {
    return I.TargetUse == Use::Goes ? functionAt(I.Target) : nullptr;
  }
  Function *destinationOf(const Instruction &I) {
    return const_cast<Function *>(std::as_const(*this).destinationOf(I));
  }
  bool isReaddressed(Address At) const {
    const Function *F = functionAt(At);
    return F && F->IsReaddressed;
  }
  /// Whether \p I may be taking the address of its target.
  bool isAddressIn(const Instruction &I) const {
    return I.TargetUse == Use::Computes ||
           (I.TargetUse == Use::Mentions && !File.isPositionIndependent());
  }
  /// Whether code computes that address, or data holds it.
  bool isTaken(Address At) const {
    return llvm::binary_search(Computed, At) || llvm::binary_search(Stored, At);
  }
  /// Whether the stack pointer gets a value that may be on another stack.
  bool mayChangeStacks(const Instruction &I) const {
    return (I.Changes & setOf(Rsp)) && loadsStackPointer(bytesOf(I));
  }
  llvm::ArrayRef<Symbol> symbolsAt(Address At) const;
  llvm::StringRef bytesOf(const Instruction &I) const {
    return File.bytesFrom(I.At).take_front(I.Size);
  }
  /// Whether the loader binds a symbol of one of these names for it.
  bool imports(llvm::ArrayRef<llvm::StringRef> Names) const;
  /// Whether the linker wrote the code there, to reach other modules.
  bool isInPlt(Address At) const;
  /// A name for code that has no symbol, such as "prog+0x1a40".
  llvm::StringRef nameFor(Address At) const;
  llvm::StringRef save(const llvm::Twine &Text) const {
    return Strings.save(Text);
  }

private:
  llvm::BumpPtrAllocator Memory;
  mutable llvm::UniqueStringSaver Strings{Memory};
};

/// Those of \p Sorted that are at least \p Begin and less than \p End.
llvm::ArrayRef<Address> within(llvm::ArrayRef<Address> Sorted, Address Begin,
                               Address End);

// The steps, in order.

/// Decodes each stretch that the unwind tables or the symbols describe, as a
/// function of its own.
llvm::Error findParts(Module &M, std::vector<Symbol> Symbols);
/// Joins cold parts to their functions.
void joinParts(Module &M);
/// Refuses each function that could behave differently somewhere else.
void checkFunctions(Module &M);
/// Refuses each that the program may recognise by the addresses of its code.
void checkAddressTests(Module &M);
/// Once it is settled which functions with calls in them are moved.
void findPublicFunctions(Module &M);
void findHookableFunctions(Module &M);
void findBlocks(Module &M);
/// \p StopIn gives the old address at which a debugger would stop in a
/// function.
void placePatches(Module &M,
                  llvm::function_ref<Address(const Function &)> StopIn);

} // namespace footfall::rewrite

#endif
