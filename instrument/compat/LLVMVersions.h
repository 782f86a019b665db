// With LLVM18.h, every difference between LLVM 18 and LLVM 22 that Footfall has
// to know of. It includes little, because the pass, the wrappers and the tools
// all use it.

#ifndef FOOTFALL_INSTRUMENT_COMPAT_LLVMVERSIONS_H
#define FOOTFALL_INSTRUMENT_COMPAT_LLVMVERSIONS_H

#include "llvm/Config/llvm-config.h"

#include <cstdint>

#if LLVM_VERSION_MAJOR >= 22
#define FOOTFALL_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#define FOOTFALL_CLANG_OPTIONS_HEADER "clang/Options/Options.h"
/// The namespace of getDriverOptTable and of "options".
#define FOOTFALL_CLANG_OPTIONS clang
#else
#define FOOTFALL_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#define FOOTFALL_CLANG_OPTIONS_HEADER "clang/Driver/Options.h"
#define FOOTFALL_CLANG_OPTIONS clang::driver
#endif

namespace footfall::compat {

/// Whether the code generator gives up looking for a function's first statement
/// at the first branch, and has debuggers stop in the prologue instead.
constexpr bool PrologueEndsAtFirstBranch = LLVM_VERSION_MAJOR >= 22;

/// Takes a valid InstructionCost.
template <typename Cost> int64_t valueOf(const Cost &Valid) {
#if LLVM_VERSION_MAJOR >= 21
  return Valid.getValue();
#else
  return *Valid.getValue();
#endif
}

} // namespace footfall::compat

#endif
