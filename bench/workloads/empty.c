// Does nothing, which leaves the cost of starting and ending.
int main(void) { return 0; }
