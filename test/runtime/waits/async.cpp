// A task of std::async runs inside pthread_once, which hides neither its lambda
// nor the call that it waits in. A reader that asks to write is stuck.
//
// RUN: %scratch
// RUN: footfall-c++ -std=c++17 -O2 -pthread %s -o prog && ./prog
// RUN: footfall report --view threads | grep 'from main::\$_'
// RUN: footfall report --view locks | FileCheck %s
// CHECK: Deadlock in process
// CHECK-NEXT: thread [[TID:[0-9]+]] (prog) waits in upgrade {{.*}} reader-writer lock names, held by thread [[TID]]
// CHECK: mutex table
// CHECK-NEXT: waiter {{.*}}pthread_mutex_lock
// RUN: footfall report --view locks --focus hold | FileCheck %s --check-prefix=HOLDER
// HOLDER: 100.0% {{.*}}s mutex table

#include <future>
#include <mutex>
#include <pthread.h>
#include <thread>
#include <unistd.h>

std::mutex table;
pthread_rwlock_t names = PTHREAD_RWLOCK_INITIALIZER;

[[gnu::noinline]] void hold() {
  usleep(800000);
  table.unlock();
}

[[gnu::noinline]] void upgrade() {
  pthread_rwlock_rdlock(&names);
  pthread_rwlock_wrlock(&names);
  pthread_rwlock_unlock(&names);
}

int main() {
  std::thread(upgrade).detach();
  table.lock();
  [[maybe_unused]] auto task =
      std::async(std::launch::async, [] { std::lock_guard held(table); });
  hold();
}
