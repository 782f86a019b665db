// Lets the profile say which signal ended the run. Counts do not depend on it.
//
// Wherever a fatal signal has its default action, a witness stands in: it notes
// the signal and raises it again. The program must not see the witness, because
// many only install a handler if they find the default. So the C library's
// functions for signal actions are wrapped here, and nothing is watched unless
// the program's calls come through these wrappers. That rules out static links,
// sanitizers, and a plugin in a host without probes.

#include "Process.h"
#include "Signals.h"
#include "System.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/single_threaded.h>
#include <ucontext.h>

namespace footfall::rt {
namespace {

using Action = struct sigaction;

/// Not SIGTRAP, which is the debugger's.
constexpr int FatalSignals[] = {
    SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGABRT, SIGBUS,  SIGFPE,  SIGUSR1,
    SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};

bool Watching;
/// The default actions that witnesses stand in for, flags and masks included.
Action Hidden[SIGSYS + 1];

/// The definition that a wrapper hides.
template <typename Function> struct Next {
  const char *Name;
  Function *Found = nullptr;

  Function *get() {
    // Relaxed: every thread finds the same address.
    Function *Known = __atomic_load_n(&Found, __ATOMIC_RELAXED);
    if (!Known) {
      Known = reinterpret_cast<Function *>(dlsym(RTLD_NEXT, Name));
      __atomic_store_n(&Found, Known, __ATOMIC_RELAXED);
    }
    return Known;
  }
};

using Setter = Next<sighandler_t(int, sighandler_t)>;
Next<int(int, const Action *, Action *)> NextSigaction{"sigaction"};
Setter NextSignal{"signal"}, NextSysvSignal{"sysv_signal"},
    NextSigset{"sigset"};

void witness(int Signal, siginfo_t *Info, void *Context) {
  checkForFork();
  // Other threads would run on while the file is compressed.
  if (__libc_single_threaded)
    finishProfile(file::Ending::Signal, Signal);
  else if (isProfiling())
    noteEnding(file::Ending::Signal, Signal);

  // The signal arrives again as this returns, so a core dump shows the original
  // place and cause. After sigsuspend, the mask to come back would block it.
  Action Default{};
  NextSigaction.get()(Signal, &Default, nullptr);
  static_cast<ucontext_t *>(Context)->uc_sigmask.__val[0] &=
      ~(uint64_t{1} << (Signal - 1));
  if (systemCall(SYS_rt_tgsigqueueinfo, processId(), threadId(), Signal, Info))
    systemCall(SYS_tgkill, processId(), threadId(), Signal);
}

bool isWitness(sighandler_t Handler) {
  return addressOf(Handler) == addressOf(witness);
}

bool isFatal(int Signal) {
  for (int Fatal : FatalSignals)
    if (Fatal == Signal)
      return true;
  return false;
}

/// Puts a witness in, if the signal has its default action.
void watch(int Signal) {
  Action Current{}, Witness{};
  // The first process of a namespace is immune to default actions.
  if (!Watching || !isFatal(Signal) || processId() == 1 ||
      NextSigaction.get()(Signal, nullptr, &Current) != 0 ||
      Current.sa_handler != SIG_DFL)
    return;
  Hidden[Signal] = Current;
  Witness.sa_sigaction = witness;
  // An alternate stack may be long gone. Only a stack overflow needs it.
  Witness.sa_flags =
      SA_SIGINFO | SA_RESTART | (Signal == SIGSEGV ? SA_ONSTACK : 0);
  Witness.sa_mask.__val[0] = ~uint64_t{0};
  NextSigaction.get()(Signal, &Witness, nullptr);
}

int wrapSigaction(int Signal, const Action *New, Action *Old) {
  bool ToDefault = New && New->sa_handler == SIG_DFL;
  int Result = NextSigaction.get()(Signal, New, Old);
  if (Result == 0 && Old && isWitness(Old->sa_handler) && isFatal(Signal))
    *Old = Hidden[Signal];
  if (Result == 0 && ToDefault)
    watch(Signal);
  return Result;
}

sighandler_t wrapSetter(Setter &Real, int Signal, sighandler_t New) {
  sighandler_t Old = Real.get()(Signal, New);
  if (Old != SIG_ERR && New == SIG_DFL)
    watch(Signal);
  return isWitness(Old) ? SIG_DFL : Old;
}

} // namespace

void watchFatalSignals() {
  dl_find_object Bound, Own;
  Watching = _dl_find_object(dlsym(RTLD_DEFAULT, "sigaction"), &Bound) == 0 &&
             _dl_find_object(&Watching, &Own) == 0 &&
             Bound.dlfo_link_map == Own.dlfo_link_map;
  // A signal handler may call a wrapper, and must not need dlsym.
  NextSigaction.get();
  NextSignal.get();
  NextSysvSignal.get();
  NextSigset.get();
  for (int Signal : FatalSignals)
    watch(Signal);
}

} // namespace footfall::rt

using namespace footfall::rt;

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
extern "C" {

FOOTFALL_EXPORT int sigaction(int Signal, const Action *New,
                              Action *Old) noexcept {
  return wrapSigaction(Signal, New, Old);
}

#define WRAP_SETTER(Name, Real)                                                \
  FOOTFALL_EXPORT sighandler_t Name(int Signal, sighandler_t New) noexcept {   \
    return wrapSetter(Real, Signal, New);                                      \
  }
WRAP_SETTER(signal, NextSignal)
WRAP_SETTER(bsd_signal, NextSignal)
WRAP_SETTER(ssignal, NextSignal)
WRAP_SETTER(sysv_signal, NextSysvSignal)
WRAP_SETTER(__sysv_signal, NextSysvSignal)
WRAP_SETTER(sigset, NextSigset)
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
