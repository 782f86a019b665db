#include <footfall.h>

#ifdef HAS_MODULE
import shapes;
#else
int area(int side) { return side * side; }
#endif

int main() {
  int all = 0;
  for (int i = 0; i < 5; i++)
    all += area(i);
  return all != 30 || !footfall_is_recording();
}
