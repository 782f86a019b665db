// What --footfall-benchmarks adds to a link.

#ifndef FOOTFALL_DRIVER_BENCHMARKOPTIONS_H
#define FOOTFALL_DRIVER_BENCHMARKOPTIONS_H

#include "Installation.h"

#include <vector>

namespace footfall::driver {

/// For the linker. See runtime/linking/Benchmarks.c.
inline std::vector<std::string> benchmarkOptions(const Installation &Home) {
  return {
      Home.file("footfall_benchmarks.o"),
      "--wrap=_ZN9benchmark5State16StartKeepRunningEv",
      "--wrap=_ZN9benchmark5State17FinishKeepRunningEv",
      "--wrap=_ZN9benchmark5State13SkipWithErrorEPKc",
      std::string("--wrap=_ZN9benchmark5State13SkipWithErrorERKNSt7__cxx11") +
          "12basic_stringIcSt11char_traitsIcESaIcEEE",
      "--wrap=_ZN9benchmark5State11PauseTimingEv",
      "--wrap=_ZN9benchmark5State12ResumeTimingEv"};
}

} // namespace footfall::driver

#endif
