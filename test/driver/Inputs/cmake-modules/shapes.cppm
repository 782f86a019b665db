export module shapes;
export int area(int side) { return side * side; }
