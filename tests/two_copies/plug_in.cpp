// Built for another architecture than the program that loads it.
#include "job.hpp"

extern "C" void run_in_plug_in(std::vector<unsigned>& numbers) { two_copies::run(numbers); }
