/* A plugin with private state that starts afresh on each load, and a destructor that makes a call. */
#define NOINLINE __attribute__((noinline))

static volatile int state;

NOINLINE void plugin_step(void) { state++; }

NOINLINE int plugin_run(void) {
  for (int i = 0; i < 10; i++)
    plugin_step();
  return state;
}

NOINLINE __attribute__((destructor)) void plugin_unload(void) {
  plugin_step();
  state = -1;
}
