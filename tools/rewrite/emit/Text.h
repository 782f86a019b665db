// All of a file's new code, and the jumps that lead there from the old.

#ifndef FOOTFALL_REWRITE_EMIT_TEXT_H
#define FOOTFALL_REWRITE_EMIT_TEXT_H

#include "rewrite/elf/Output.h"
#include "rewrite/emit/MoveFunction.h"

namespace footfall::rewrite {

class Text {
public:
  static constexpr uint64_t Alignment = 16;

  Text(const Module &M, Address Base) : M(M), Base(Base) {}

  /// Of the code so far.
  Address end() const { return Base + Code.size(); }

  /// Returns all but the code.
  MovedFunction add(const Plan &P, const Surroundings &Around);

  /// Code that hands the units to the runtime, and then goes on to \p Next with
  /// every argument intact, or returns if that is zero.
  Address addStart(Imports Runtime, Address Units, Address UnitsEnd,
                   Address Next);

  /// Patches the old code, and returns the new.
  std::string finish(Output &Out);

private:
  Address align();

  const Module &M;
  Address Base;
  std::string Code;
  std::vector<Transfer> Transfers;
  /// From old addresses to new.
  std::map<Address, Address> Entries, Shortcuts, Labels;
};

/// The old code's unwind table, corrected for its patches. Nothing if it is
/// still right.
std::optional<std::string> patchedUnwindProgram(const Function &F);

} // namespace footfall::rewrite

#endif
