// Calls the library, once with recording off.

#include <footfall.h>

void shelve(void);
int quantify_is_running(void);

int main(void) {
  footfall_stop_recording();
  shelve();
  footfall_start_recording();
  for (int i = 0; i < 3; i++)
    shelve();
  return !quantify_is_running();
}
