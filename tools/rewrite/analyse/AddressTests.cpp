// Finds the functions whose addresses the program may compare with a return
// address or a fault's. Pointers keep their old values while the code runs
// somewhere else, so such a test would fail if the function were moved.

#include "rewrite/analyse/Callees.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

/// Of uc_mcontext.gregs[REG_RIP] in a ucontext_t.
constexpr int64_t FaultAddressOffset = 168;

class Finder {
public:
  explicit Finder(Module &M) : M(M) {}

  void run() {
    checkSections();
    SetVector<Function *> Taken, Handlers;
    for (const Function &F : M.Functions) {
      // The entry point takes the address of main only to call it.
      if (F.entry() == M.File.header().e_entry)
        continue;
      SetVector<Function *> Named = functionsNamedBy(F);
      Taken.set_union(Named);
      if (!Named.empty() && calls(F, "sigaction"))
        Handlers.set_union(Named);
    }
    for (Function *F : Taken)
      if (any_of(F->Code, [&](const Instruction &I) {
            const Function *Callee = I.isCall() ? M.destinationOf(I) : nullptr;
            return Callee && readsReturnAddress(*Callee);
          }))
        refuse(*F);
    for (const Function *Handler : Handlers)
      if (readsFaultAddress(*Handler))
        checkFaults(*Handler);
  }

private:
  static void refuse(Function &F) {
    F.refuse("the program may test whether an address is in it");
  }

  /// As with __start_NAME and __stop_NAME.
  void checkSections() {
    for (Function &F : M.Functions)
      if (const Section *S = M.File.sectionAt(F.entry());
          S && !M.File.nameOf(*S).starts_with(".") && M.isTaken(S->sh_addr) &&
          M.isTaken(S->sh_addr + S->sh_size))
        refuse(F);
  }

  /// The handler may know a function, or a label that a function has noted.
  void checkFaults(const Function &Handler) {
    for (Function *F : functionsNamedBy(Handler))
      if (F != &Handler)
        refuse(*F);
    for (Function &F : M.Functions)
      if (!F.hasIndirectJump() && any_of(F.Code, [&](const Instruction &I) {
            return M.isAddressIn(I) && I.Target != F.entry() &&
                   F.instructionAt(I.Target) != None;
          }))
        refuse(F);
  }

  /// Those that \p F takes the address of, or of some instruction in.
  SetVector<Function *> functionsNamedBy(const Function &F) const {
    SetVector<Function *> Named;
    for (const Instruction &I : F.Code) {
      if (!M.isAddressIn(I))
        continue;
      auto Next = partition_point(M.Functions, [&](const Function &Each) {
        return Each.entry() <= I.Target;
      });
      if (Next != M.Functions.begin() &&
          Next[-1].instructionAt(I.Target) != None)
        Named.insert(&Next[-1]);
    }
    return Named;
  }

  bool calls(const Function &F, StringRef Name) const {
    return any_of(F.Code, [&](const Instruction &I) {
      return I.isCall() && calleeOf(M, I).Name == Name;
    });
  }

  bool readsReturnAddress(const Function &F) {
    auto [Answer, IsNew] = ReadsReturnAddress.try_emplace(&F);
    const Part &P = F.Parts[0];
    if (!IsNew || !P.Unwind)
      return Answer->second;
    std::vector<Row> Rows = rowsOf(*P.Unwind);
    auto Reads = [&](const Instruction &I) {
      const Row &R = rowAt(Rows, I.At);
      // A frame that is being realigned copies it by way of another register.
      if (!(R.isBasedOn(Rsp) || R.isBasedOn(Rbp)) || !(I.Reads & setOf(R.Base)))
        return false;
      std::optional<Operand> From = wordReadBy(M.bytesOf(I));
      return From && From->Base == R.Base && From->Offset == R.Offset - 8;
    };
    return Answer->second = !Rows.empty() &&
                            any_of(ArrayRef(F.Code).take_front(P.Last), Reads);
  }

  bool readsFaultAddress(const Function &F) const {
    return any_of(F.Code, [&](const Instruction &I) {
      std::optional<Operand> From = wordReadBy(M.bytesOf(I));
      return From && From->Base != Rsp && From->Offset == FaultAddressOffset;
    });
  }

  Module &M;
  DenseMap<const Function *, bool> ReadsReturnAddress;
};

} // namespace

void checkAddressTests(Module &M) { Finder(M).run(); }

} // namespace footfall::rewrite
