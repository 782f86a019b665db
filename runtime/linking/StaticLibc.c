// Goes into a fully static program, where the runtime cannot look a function up
// by name. Any other would get a reference to a version that glibc 2.34 lacks.

__attribute__((weak)) int findObject(void *, void *) asm("_dl_find_object");

__attribute__((visibility("hidden"))) int (*const FindObject)(
    void *, void *) asm("__footfall_find_object") = findObject;
