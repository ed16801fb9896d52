// Built for the cpu back end, and linked into a program built for the emulator.
#include <weft/weft.hpp>

static_assert(!weft::config::has_gpu);

void copy_on_the_cpu_back_end(int from, int to) {
  weft::device_vector<int> out(to);
  weft::copy(weft::device, weft::device_vector<int>(from), out);
}
