// Where %r10 and %r11 may be meant for code that cannot be seen, and where they
// cannot hold anything.

#ifndef FOOTFALL_REWRITE_ANALYSE_DOUBTS_H
#define FOOTFALL_REWRITE_ANALYSE_DOUBTS_H

#include "rewrite/analyse/Module.h"

namespace footfall::rewrite {

constexpr RegisterSet Followed = setOf(R10) | setOf(R11);

/// Fills in each moved function's Destroys, once its Input is known.
void findDestroyed(Module &M);

/// By instruction, whether or not anything is seen to read them.
std::vector<Doubt> findDoubts(const Module &M, const Function &F);

} // namespace footfall::rewrite

#endif
