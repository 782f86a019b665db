add_layer(run
  SOURCES Cache.cpp CacheDirectory.cpp Child.cpp Copies.cpp Coverage.cpp
    Descriptors.cpp GroupWitness.cpp Mailbox.cpp Outputs.cpp ProcessStatus.cpp
    Program.cpp Run.cpp Server.cpp SystemLibraries.cpp
  USES footfall_retired footfall_rewrite footfall_trace)
