// Catches an exception from the library.

int area(int Side);

int main() {
  try {
    for (int Side = 2;; --Side)
      area(Side);
  } catch (int Side) {
    return Side + 1;
  }
}
