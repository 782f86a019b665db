// Writes the new copy of one function.

#ifndef FOOTFALL_REWRITE_EMIT_MOVEFUNCTION_H
#define FOOTFALL_REWRITE_EMIT_MOVEFUNCTION_H

#include "rewrite/analyse/Plan.h"
#include "rewrite/emit/Emitter.h"

namespace footfall::rewrite {

/// Where the things that the new code refers to will be.
struct Surroundings {
  Imports Runtime;
  Address Descriptor, JumpMap;
  /// The dynamic section moves, and code can name it as _DYNAMIC.
  Address OldDynamic, NewDynamic;
};

struct MovedPart {
  const Part *Old;
  /// Its slow paths come after its body.
  Address Begin, BodyEnd, End;
  /// Both are empty if the old part has none.
  std::string UnwindProgram;
  TableWriter Handlers;
};

struct MovedFunction {
  std::string Code;
  std::vector<MovedPart> Parts;
  /// It comes before them, and has its instructions' places in order.
  std::optional<MovedPart> Shortcut;
  std::vector<std::pair<Index, Address>> ShortcutPlaces;
  /// By instruction, with the probes before it. Zero for one that was left out.
  std::vector<Address> NewPlaces;
  /// For each of the function's Labels, where a jump from outside has to go.
  std::vector<Address> Labels;
  std::vector<Piece> Pieces;
  bool HasGap = false;
};

MovedFunction moveFunction(const Module &M, const Plan &P,
                           const Surroundings &Around, Address To,
                           std::vector<Transfer> &Transfers);

} // namespace footfall::rewrite

#endif
