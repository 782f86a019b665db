// Starts XRay's flight recorder, which no environment variable can do. The
// benchmark passes this file to -include.

int startXRay(const char *mode,
              const char *flags) __asm__("__xray_log_init_mode");

__attribute__((constructor)) static void start_flight_recorder(void) {
  // Its status for "initialised". Without it the figure would be of idle sleds.
  if (startXRay("xray-fdr", "func_duration_threshold_us=0") != 2)
    __builtin_trap();
}
