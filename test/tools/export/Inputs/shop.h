// Code that shop.c inlines from another file.
static volatile unsigned sink;

static inline unsigned twice(unsigned value) { return value * 2; }
