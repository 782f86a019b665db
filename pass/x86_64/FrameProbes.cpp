// Without optimisation, the code generator spills every value that outlives a
// block or a call, and makes three instructions of an increment. So these
// probes are assembly, and keep their two words in the frame themselves.

#include "x86_64/FrameProbes.h"
#include "x86_64/ProbeBuilder.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace footfall::pass {
namespace {

constexpr char FindCursor[] = "mov " FOOTFALL_CURSOR "@GOTTPOFF(%rip), %r10\n",
               MoveCursor[] = "mov %r11, %fs:(%r10)\n";

std::string increment(int32_t Offset) {
  return "incq " + std::to_string(Offset) + "(%r11)\n";
}

/// The first \p NumWords operands are places in the frame.
void insert(Instruction *Before, const Twine &Text, const Twine &Constraints,
            ArrayRef<Value *> Operands, unsigned NumWords) {
  ProbeBuilder Builder(Before);
  SmallVector<Type *> Types(Operands.size(), Builder.getPtrTy());
  CallInst *Call = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Builder.getVoidTy(), Types, false),
                     Text.str(),
                     (Constraints + ",~{r10},~{r11},~{flags}").str(),
                     /*hasSideEffects=*/true),
      Operands);
  for (unsigned I = 0; I != NumWords; ++I)
    Call->addParamAttr(I, Attribute::get(Call->getContext(),
                                         Attribute::ElementType,
                                         Builder.getPtrTy()));
  Call->setDoesNotThrow();
  Call->setNoSanitizeMetadata();
}

/// \p Text finds the word in %r11.
void useWord(Instruction *Before, AllocaInst *Word, const Twine &Text) {
  insert(Before, "mov $0, %r11\n" + Text, "*m", Word, 1);
}

} // namespace

bool FrameProbes::suit(const FunctionPlan &Plan) {
  const Function &F = *Plan.F;
  return F.hasOptNone() && !Plan.HasTimeline &&
         F.getParent()->getCodeModel().value_or(CodeModel::Small) ==
             CodeModel::Small;
}

FrameProbes::FrameProbes(const FunctionPlan &Plan, bool MovesCursor)
    : Plan(Plan), MovesCursor(MovesCursor),
      PutsCursorBack(Plan.IsPublic && (MovesCursor || !Plan.Sites.empty())) {
  ProbeBuilder Builder(&Plan.F->getEntryBlock().front());
  Node = Builder.CreateAlloca(Builder.getPtrTy(), nullptr, "footfall.node");
  CallerSlot =
      Builder.CreateAlloca(Builder.getPtrTy(), nullptr, "footfall.slot");
}

void FrameProbes::enter(Instruction *Before, Constant *Descriptor) const {
  // In code that is not position-independent, "Ws" loses a symbol's offset.
  int64_t Offset = 0;
  Value *Unit = GetPointerBaseWithConstantOffset(
      Descriptor, Offset, Plan.F->getParent()->getDataLayout());
  bool IsBusy = !Plan.Sites.empty() || Plan.NumCounters;
  std::string Text = FindCursor;
  Text += "mov %fs:(%r10), %r11\n";
  if (PutsCursorBack)
    Text += "mov %r11, $1\n";
  Text += "add (%r11), %r11\n"
          "lea ${3:p}+" +
          std::to_string(Offset) +
          "(%rip), %rax\n"
          "cmp %rax, (%r11)\n"
          "lea " +
          std::to_string(-abi::NodeKeyOffset) +
          "(%r11), %r11\n"
          "je .Lfootfall_found${:uid}\n"
          "lea $2, %r10\n"
          "mov %rax, %r11\n";
  if (Plan.IsPublic)
    Text += "mov ${4:p}@GOTPCREL(%rip), %rax\n";
  Text += "call *" FOOTFALL_ENTER "@GOTPCREL(%rip)\n";
  Text += MovesCursor ? FindCursor : "";
  Text += ".Lfootfall_found${:uid}:\n";
  Text += IsBusy ? "mov %r11, $0\n" : "";
  Text += MovesCursor ? MoveCursor : "";
  Text += Plan.IsPublic ? increment(abi::SlotCountOffset) : "";
  Value *Operands[] = {Node, CallerSlot,
                       ProbeBuilder(Before).addressOfReturnAddress(), Unit,
                       Plan.F};
  insert(Before, Text,
         Plan.IsPublic ? "=*m,=*m,*m,^Ws,^Ws,~{rax}" : "=*m,=*m,*m,^Ws,~{rax}",
         ArrayRef(Operands).drop_back(!Plan.IsPublic), 3);
}

void FrameProbes::call(Instruction *Before, int32_t SlotOffset) const {
  useWord(Before, Node,
          "add $$" + Twine(SlotOffset) + ", %r11\n" +
              increment(abi::SlotCountOffset) + FindCursor + MoveCursor);
}

void FrameProbes::count(Instruction *Before, int32_t CounterOffset) const {
  useWord(Before, Node, increment(CounterOffset));
}

void FrameProbes::resume(Instruction *Before) const {
  useWord(Before, Node, Twine(FindCursor) + MoveCursor);
}

void FrameProbes::leave(Instruction *Before) const {
  if (PutsCursorBack)
    useWord(Before, CallerSlot, Twine(FindCursor) + MoveCursor);
}

Value *FrameProbes::node(Instruction *Before) const {
  ProbeBuilder Builder(Before);
  return Builder.load(Builder.getPtrTy(), Node);
}

} // namespace footfall::pass
