/* The wrappers include this for compiler caches: see CompilerCache.cpp in
 * Footfall's sources. Because it mentions __TIME__, ccache always runs the
 * preprocessor, whose output then has the key. */
#ifdef FOOTFALL_CACHE_KEY
#line 1 FOOTFALL_CACHE_KEY
#endif
