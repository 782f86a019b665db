// A function that cannot be moved is listed with the reason, and still works.
//
// RUN: %scratch && gcc -O2 -Wa,-I%S/Inputs %s %S/Inputs/refused.s -Wl,-z,notext -o prog 2> /dev/null
// RUN: footfall instrument prog -o copy --granularity block 2>&1 | FileCheck %s
// RUN: ./copy && %calls main=1 has_data=none sets_carry=none
// RUN: footfall function has_data | grep -E '^calls +1$'
//
// CHECK: 'has_data' alone: it has data, or an instruction that cannot be moved, at 0x
// CHECK-NEXT: 'reads_itself' alone: the program reads or writes its code
// CHECK-NEXT: 'calls_inside' alone: a call leads into the middle of it
// CHECK-NEXT: 'splits_instruction' alone: it jumps into the middle of an instruction
// CHECK-NEXT: 'two_entries' alone: it has a second entry, second_entry
// CHECK-NEXT: 'lends_ending' alone: it shares code with borrows_ending
// CHECK-NEXT: 'borrows_ending' alone: it shares code with lends_ending
// CHECK-NEXT: 'sets_carry' alone: it passes the flags across a call
// CHECK-NEXT: 'takes_carry' alone: it passes the flags across a call
// CHECK-NEXT: 'in_table' alone: a table refers to places inside it
// CHECK-NEXT: 'odd_unwinding' alone: its unwind table is in an unknown form
// CHECK-NEXT: 'odd_handlers' alone: its exception table is in an unknown form
// CHECK-NEXT: 'stray_handlers' alone: its exception table does not match its code
// CHECK-NEXT: 'signal_frame' alone: it is where signal handlers return
// CHECK-NEXT: 'relocated' alone: the loader changes its code
// CHECK-NEXT: 'outer' alone: it overlaps inner
// CHECK-NEXT: 'inner' alone: it overlaps outer
// CHECK-NEXT: 'many_calls' alone: it has more than 65535 calls
// CHECK-NEXT: and 18 left alone
//
// RUN: gcc -O2 -fsplit-stack %S/../run/Inputs/work.c -o split
// RUN: footfall instrument split -o copy 2>&1 | grep "'main' alone: it was compiled with -fsplit-stack"
// RUN: ./copy

#define WORKS(name)                                                            \
  ({                                                                           \
    int name(int);                                                             \
    name(__LINE__) == __LINE__ + 1;                                            \
  })

int main(void) {
  return !(WORKS(has_data) && WORKS(reads_itself) && WORKS(calls_inside) &&
           WORKS(splits_instruction) && WORKS(two_entries) &&
           WORKS(lends_ending) && WORKS(borrows_ending) && WORKS(takes_carry) &&
           WORKS(in_table) && WORKS(odd_unwinding) && WORKS(odd_handlers) &&
           WORKS(stray_handlers) && WORKS(signal_frame) && WORKS(relocated) &&
           WORKS(outer) && WORKS(many_calls));
}
