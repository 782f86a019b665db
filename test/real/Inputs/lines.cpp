// Loops, switches and exceptions, for comparing line counts with gcov's.

#include <cstdio>
#include <cstdlib>
#include <initializer_list>

static int total;

struct Guard {
  ~Guard() { total++; }
};

static int classify(int n) {
  switch (n % 7) {
  case 0:
    total += 1;
    break;
  case 1:
  case 2:
    total += 2;
    [[fallthrough]];
  case 3:
    return 3;
  case 9:
    total = 0;
    break;
  default:
    total += 4;
  }
  return n > 50 && n % 2 ? 1 : 0;
}

static void loops(int n) {
  for (int i = 0; i < n; i++) {
    if (i % 3 == 0)
      continue;
    for (int j = 0; j < i; j++)
      total += j;
    if (i > 15)
      break;
  }
  int k = n;
  while (k > 0)
    k -= 3;
  do {
    k++;
  } while (k < 4);
  // clang-format off
  for (int i = 0; i < 5; i++) total++;
  for (int i = 0; i < 3; i++) for (int j = 0; j < 2; j++) if (j) total++;
  // clang-format on
again:
  if (--n > 10)
    goto again;
}

static void without_braces(int n) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < n % 5; j++)
      total++;
  if (n % 2)
    if (n % 3)
      total++;
  if (n % 5)
    while (n % 7 > 4)
      n++;
  while (n % 10)
    if (++n % 4 == 0)
      total++;
  for (int i = 0; i < 3; i++)
    if (i == n % 3)
      total++;
    else if (i == 2)
      total--;
  if (n % 20)
    switch (n % 3)
    case 1:
      total++;
  for (int i = 0; i < 3; i++)
    do
      total++;
    while (total % 3);
  if (n % 30 == 0 || // Two lines.
      n % 40 == 0)
    return;
  if (n % 7)
    for (int x : {1, 2})
      total += x;
}

static void with_braces(int n) {
  if (n % 11 == 0 || // Four
      n % 13 == 0 || // lines
      n % 17 == 0 || // long.
      n % 19 == 0)
    total++;
  if (n % 2) {
    total++;
  } else if (n % 3) {
    // Nothing.
  } else if (n % 5) {
    total += 2;
  } else {
    total += 3;
  }
}

static void check(int n) {
  if (n % 4 == 0)
    throw n;
  if (n % 9 == 0)
    throw 0.5;
}

static void guarded(int n) {
  Guard guard;
  check(n);
  total++;
}

static void attempt(int n) {
  try {
    guarded(n);
    total++;
    check(n + 1);
    total++;
  } catch (int) {
    total--;
    if (n % 8 == 0)
      throw;
  }
  total++;
}

static void finish(int n) {
  std::printf("%d\n", total);
  if (n == 100)
    std::exit(0);
  total++;
}

int main() {
  int n = 0;
  for (; n < 100; n++) {
    total += classify(n);
    loops(n % 20);
    without_braces(n);
    with_braces(n);
    try {
      attempt(n);
    } // Apart from the catch lines, where gcov counts every exception.
    catch (int) {
      total += 2;
    } //
    catch (...) {
      total += 3;
    }
  }
  finish(n);
  return 1;
}
