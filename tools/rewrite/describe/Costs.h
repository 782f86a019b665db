// Which lines each piece of a function's code is on, and what it costs them.

#ifndef FOOTFALL_REWRITE_DESCRIBE_COSTS_H
#define FOOTFALL_REWRITE_DESCRIBE_COSTS_H

#include "rewrite/Input.h"
#include "rewrite/analyse/Module.h"

namespace footfall::rewrite {

class Costs {
public:
  /// \p Debug has begun the function.
  Costs(const Function &F, Sources &Debug);

  /// For the instructions from \p First up to \p End, which are in one block.
  void append(Index First, Index End, std::vector<metadata::Cost> &To) const;
  uint32_t payerOf(Index Instruction) const { return Payers[Instruction]; }
  /// Those that \p Debug had numbered, and more.
  const std::vector<metadata::Location> &locations() const { return Locations; }

private:
  const Function &F;
  std::vector<metadata::Location> Locations;
  /// By instruction: the location that pays for it.
  std::vector<uint32_t> Payers;
  /// In order: an instruction, and the location of a statement that starts
  /// there.
  std::vector<std::pair<Index, uint32_t>> Starts;
};

} // namespace footfall::rewrite

#endif
