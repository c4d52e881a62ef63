// Mesa's driver keeps a few blocks for as long as it is loaded. If it were unloaded, LeakSanitizer would count them as
// leaks, and could not say whose. So in this program nothing is unloaded.

extern "C" int dlclose(void* /*library*/) { return 0; }
