// The socket has an abstract name, which a process can reach from any root and
// as any user. So can a stranger, and each side proves itself with a secret
// that only the program's processes have.
//
// A request carries two sockets: one for the reply, whose closing also says no,
// and the one on which the child's keeper will listen in its turn.

#include "fork/Children.h"
#include "fork/Inheritance.h"
#include "keeper/Control.h"
#include "keeper/Keeper.h"
#include "keeper/KeeperLoop.h"
#include "keeper/Subject.h"
#include "measure/Recording.h"
#include "output/OutputName.h"
#include "output/Save.h"
#include "process/Options.h"
#include "process/ProcessFacts.h"
#include "system/Sockets.h"
#include "tree/Modules.h"
#include "tree/Threads.h"

#include <linux/sched.h>
#include <signal.h>
#include <sys/random.h>
#include <sys/wait.h>

namespace footfall::rt::children {
namespace {

constexpr uint64_t LongestWaitForProfiles = 10 * Second;

struct Secret {
  uint64_t Words[2];
  bool operator==(const Secret &) const = default;
};

struct Application {
  Secret Proof;
  /// It is then from the keeper's own process, and has nothing else.
  bool IsDelivery;
  int OwnPid;
  Ref Root, Cursor, NewestModule;
  bool IsRecording, RecordsSystemCalls, RecordsLibraryLoading;
};

/// With the spill, and the live file if there is one.
struct Grant {
  Secret Proof;
  uint64_t Inherited;
  Extent First;
};

struct {
  Secret OfChild, OfKeeper;
} Secrets;
bool HasSecrets;

/// Where this process's keeper listens.
SocketName Address;
long Listening = -1;

__thread long CourierSocket = -1;

long Delivered = -1;
bool WasNameless;

/// The newest that this keeper has made keepers for.
struct Served {
  int Child, Keeper;
} Recent[64];
uint32_t NumServed;

/// Returns zero, or the negated error number.
long send(long From, const SocketName &To, const Application &Asked,
          TwoDescriptors Files) {
  for (;; sleepFor(Millisecond)) {
    long Sent = sendMessage(From, &To, &Asked, sizeof(Asked), Files.First,
                            Files.Second);
    Shared.ring();
    if (Sent != -EAGAIN || Shared.hasLostKeeper())
      return smaller(Sent, 0L);
  }
}

/// Returns the socket at which the reply will come, or a negative number.
long apply(long Outside) {
  SocketName Parents = Address;
  int Ends[2] = {-1, -1};
  Descriptor Own(Shared.hasLostKeeper() ? -1 : createSocket());
  if (!Own || systemCall(SYS_socketpair, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC,
                         0, Ends) != 0)
    return -1;
  Descriptor Near(Ends[0]), Far(Ends[1]);
  bool IsCursorEnough =
      arena::contains(addressOf(Cursor)) && !inherit::hasStack();
  Application Asked{Secrets.OfChild,
                    false,
                    processId(),
                    ThisThread ? arena::refOf(ThisThread->Root) : 0,
                    IsCursorEnough ? arena::refOf(Cursor) : 0,
                    newestModule(),
                    recording::isOn(),
                    options().RecordSystemCalls,
                    options().RecordLibraryLoading};
  return send(Outside >= 0 ? Outside : Own.get(), Parents, Asked,
              {Far.get(), Own.get()}) == 0
             ? Near.release()
             : -1;
}

bool accept(const Grant &Given, const Message &Reply) {
  long Store = Given.First.IsSpill ? Reply.Files[0] : Reply.Files[1];
  // It keeps all of its parent's addresses, in case it may not take more.
  if ((Given.First.To > arena::mapped() && !arena::mapUpTo(Given.First.To)) ||
      mapShared(arena::base(), arena::mapped(), Store, Given.First.Offset) != 0)
    return false;
  // Only the pages that it touches are worth reading.
  systemCall(SYS_madvise, arena::base(), arena::mapped(), MADV_RANDOM);
  arena::restart(Given.Inherited, Given.First.To, arena::mapped());
  mapShared(&Shared, sizeof(Control), Reply.Files[0], 0);
  extents::reset();
  extents::note(Given.First);
  return true;
}

/// In the child's new keeper.
bool grant(const Application &Asked, const Message &From) {
  closeAllBut({From.Files[0], From.Files[1]});
  listenOn(From.Files[1]);
  NumServed = 0;
  Delivered = -1;
  endSave(/*IsNamed=*/false);
  bool HasWarned = Shared.Failure.State != WriteFailure::None;
  live::forget();
  uint64_t Inherited = arena::used();
  uint64_t Most = Inherited + 2 * arena::header().Budget;
  const char *Parent = extents::moveAside();
  Descriptor Spill(extents::createSpillFile(Most));
  if (!Parent || !Spill || !inherit::beginArena(Parent, Inherited))
    return false;
  keeper::showLife();
  Shared.Failure.State =
      HasWarned ? WriteFailure::Reported : WriteFailure::None;
  subject::watch(From.Sender, Asked.OwnPid, -1);
  describeForkedChild(Asked.OwnPid, subject::status().StartTicks);
  options().RecordSystemCalls = Asked.RecordsSystemCalls;
  options().RecordLibraryLoading = Asked.RecordsLibraryLoading;
  recording::begin(Asked.IsRecording);

  live::create(PageSize);
  if (!extents::first()) {
    static char FirstPage[PageSize];
    __builtin_memcpy(FirstPage, arena::base(), PageSize);
    if (!extents::spill(arena::committed()))
      return false;
    __builtin_memcpy(arena::base(), FirstPage, PageSize);
  }
  Descriptor File(live::takeProcessDescriptor());
  live::mapAsKeeper();
  inherit::essentials(Asked.NewestModule, extents::first()->IsSpill
                                              ? Spill.get()
                                              : live::descriptor());
  inherit::nodeAround(Asked.Root);
  inherit::nodeAround(Asked.Cursor);
  Grant Given{Secrets.OfKeeper, Inherited, *extents::first()};
  sendMessage(From.Files[0], nullptr, &Given, sizeof(Given), Spill.get(),
              File.get());
  systemCall(SYS_close, From.Files[0]);
  // It shows which of the pages have been touched.
  if (Given.First.IsSpill)
    Spill.release();
  return true;
}

} // namespace

long createSocket() {
  HasSecrets =
      HasSecrets || systemCall(SYS_getrandom, &Secrets, sizeof(Secrets),
                               GRND_NONBLOCK) == sizeof(Secrets);
  return HasSecrets ? createNamedSocket(Address) : -1;
}

bool askForProfile(bool IsExpected) {
  Descriptor Outside(CourierSocket);
  CourierSocket = -1;
  // The parent's keeper is an ancestor of the child's, which is all that Yama
  // asks.
  keeper::allowInspection(true);
  Descriptor Socket(apply(Outside.get()));
  if (IsExpected)
    __atomic_fetch_sub(&Shared.ExpectedChildren, 1, __ATOMIC_RELEASE);
  Grant Given{};
  Message Reply;
  bool HasReply =
      Socket && Reply.receive(Socket.get(), &Given, sizeof(Given), 0);
  keeper::allowInspection(false);
  return HasReply && Given.Proof == Secrets.OfKeeper && accept(Given, Reply);
}

void replaceSocket() {
  keeper::Turn Mine;
  if (keeper::role() != keeper::Role::Kept)
    return;
  SocketName Old = Address;
  Descriptor New(createSocket());
  keeper::allowInspection(true);
  if (!New || !keeper::ask(Job::Listen, New.get()))
    Address = Old;
}

Courier::Courier(long Flags) {
  if ((Flags & (CLONE_NEWNET | CLONE_VM | CLONE_FILES)) == CLONE_NEWNET &&
      keeper::role() == keeper::Role::Kept)
    CourierSocket = createUnnamedSocket();
}

Courier::~Courier() {
  Descriptor Closed(CourierSocket);
  CourierSocket = -1;
}

void deliver(long Fd) {
  if (keeper::role() != keeper::Role::Kept || Shared.hasLostKeeper())
    return;
  // Where a filter forbids sockets, the keeper has to take it.
  if (Descriptor From(createUnnamedSocket());
      !From || send(From.get(), Address, {Secrets.OfChild, true}, {Fd}) != 0)
    keeper::allowInspection(true);
}

long delivered(int Own) {
  if (keeper::role() != keeper::Role::Keeper)
    return Own;
  Delivered = Delivered >= 0 ? Delivered : subject::takeDescriptor(Own);
  WasNameless = isNameless(Delivered);
  return Delivered;
}

bool hasNamedDelivered() { return WasNameless && !isNameless(Delivered); }

void dropDelivered() {
  Descriptor Closed(Delivered);
  Delivered = -1;
}

void listenOn(long Socket) { Listening = Socket; }

bool takeSocket(int DescriptorInProcess) {
  long New = subject::takeDescriptor(DescriptorInProcess);
  if (New < 0)
    return false;
  Descriptor Old(Listening);
  listenOn(New);
  return true;
}

bool serve() {
  // A stranger must not be able to keep the keeper here.
  constexpr int MostAtOnce = 1024;
  for (int Left = MostAtOnce; Left; --Left) {
    Application Asked{};
    Message From;
    if (!From.receive(Listening, &Asked, sizeof(Asked), MSG_DONTWAIT))
      return false;
    if (Asked.Proof != Secrets.OfChild)
      continue;
    if (Asked.IsDelivery) {
      if (subject::is(From.Sender)) {
        dropDelivered();
        Delivered = From.Files[0];
        From.Files[0] = -1;
      }
      continue;
    }
    long Keeper = systemCall(SYS_clone, SIGCHLD);
    if (Keeper > 0)
      Recent[NumServed++ % (sizeof(Recent) / sizeof(*Recent))] = {
          From.Sender, static_cast<int>(Keeper)};
    if (Keeper != 0)
      continue;
    if (!grant(Asked, From))
      exitAtOnce();
    From.Files[0] = From.Files[1] = -1;
    return true;
  }
  return false;
}

void waitForProfiles() {
  uint64_t Deadline = readClock() + LongestWaitForProfiles;
  for (uint32_t I = 0;
       I != smaller<uint32_t>(NumServed, sizeof(Recent) / sizeof(*Recent)); ++I)
    while (systemCall(SYS_kill, Recent[I].Child, 0) == -ESRCH &&
           systemCall(SYS_getpgid, Recent[I].Keeper) != Recent[I].Keeper &&
           systemCall(SYS_wait4, Recent[I].Keeper, nullptr, WNOHANG, nullptr) ==
               0 &&
           readClock() < Deadline)
      sleepFor(100 * Microsecond);
  // This one may stay on for a late child. A group of its own tells its parent
  // not to wait for that.
  systemCall(SYS_setpgid, 0, 0);
}

} // namespace footfall::rt::children
