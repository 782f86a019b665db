// Starts and saves XRay's flight recorder, which no environment variable can
// do. The benchmark passes this file to -include.

// XRay does not reach into shared libraries.
#if defined(__PIE__) || !defined(__PIC__)

int startXRay(const char *mode,
              const char *flags) __asm__("__xray_log_init_mode");

__attribute__((constructor)) static void start_flight_recorder(void) {
  // Its status for "initialised". Without it the figure would be of idle sleds.
  if (startXRay("xray-fdr", "func_duration_threshold_us=0") != 2)
    __builtin_trap();
}

int finishXRay(void) __asm__("__xray_log_finalize");
int flushXRay(void) __asm__("__xray_log_flushLog");

__attribute__((destructor)) static void save_flight_recorder(void) {
  finishXRay();
  flushXRay();
}

#endif
