// Says which module was built for the first probe ABI, where the loader would
// only name an undefined symbol.
//
// That ABI's symbols are still defined, but its functions are all one ifunc. So
// the loader calls the resolver as it binds such a module, before any of the
// module's code has run. A resolver cannot fail, so it ends the process as the
// loader would.

#include "linking/RetiredProbes.h"
#include "system/Namespaces.h"

#include <sys/uio.h>
#include <unistd.h>

asm(R"(
  .macro retire first, rest:vararg
  .globl __footfall_\first\()_v1
  .type __footfall_\first\()_v1, @gnu_indirect_function
  .set __footfall_\first\()_v1, footfallRefuseRetired
  .ifnb \rest
  retire \rest
  .endif
  .endm
  retire enter, dispatch, register, notify, timed, shared, depart, record
  retire arrive, aim, resume, leave, hand_over, before_call, after_call, load
  retire enter_once, timed_at_cursor, shared_at_cursor, call_through
  retire call_rbx, call_rcx, call_rdx, call_rsi, call_rdi, call_rbp, call_r8
  retire call_r9, call_r10, call_r11, call_r12, call_r13, call_r14, call_r15

  .pushsection .tbss, "awT", @nobits
  .irp name, cursor, thread, ring
  .globl __footfall_\name\()_v1
  .type __footfall_\name\()_v1, @tls_object
__footfall_\name\()_v1:
  .endr
  .popsection
)");

namespace footfall::rt {
namespace {

[[noreturn]] void refuse(const link_map *Module) {
  constexpr int CannotLoad = 127;
  constexpr Slice Start = "footfall: error: ";
  constexpr Slice End = " has probes from an older Footfall; rebuild it\n";
  Slice Name = Module && Module->l_name[0] ? Module->l_name : "this program";
  auto Piece = [](Slice Text) {
    return iovec{const_cast<char *>(Text.begin()), Text.size()};
  };
  const iovec Line[] = {Piece(Start), Piece(Name), Piece(End)};
  systemCall(SYS_writev, STDERR_FILENO, Line, 3);
  systemCall(SYS_exit_group, CannotLoad);
  __builtin_unreachable();
}

} // namespace

extern "C" [[noreturn]] void footfallRefuseRetired() {
  refuse(findModule([](const link_map &M) {
    return refersTo(M, "__footfall_register_v1") ||
           refersTo(M, "__footfall_load_v1");
  }));
}

void refuseRetiredRuntime() {
  if (const r_debug_extended *Space = firstNamespace();
      Space && Space->base.r_map &&
      findDefinition(*Space->base.r_map, "__footfall_register_v1"))
    refuse(nullptr);
}

} // namespace footfall::rt
