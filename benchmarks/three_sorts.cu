// What `scripts/benchmark --compile` builds to time the sort alone: one type, sorted three ways.
#include <functional>

#include <weft/algorithm/sort.hpp>
#include <weft/memory/device_vector.hpp>

int main() {
  weft::device_vector<int> v(100);
  weft::sort(weft::gpu, v, std::less<>{});
  weft::sort(weft::gpu, v, std::less<int>{});
  weft::sort(weft::gpu, v, std::greater<>{});
}
