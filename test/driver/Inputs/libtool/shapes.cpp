// Needs the C++ library, which libtool names itself after -nostdlib.

int area(int Side) {
  if (Side < 0)
    throw Side;
  return Side * Side;
}
