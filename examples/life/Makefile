# make CXX=footfall-c++ && ./life && footfall report
CXXFLAGS = -O2

life: life.cpp

clean:
	rm -f life *.footfall

.PHONY: clean
