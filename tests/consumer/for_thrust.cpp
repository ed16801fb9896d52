// A program written for Thrust.
#include <iostream>

#include <thrust/device_vector.h>
#include <thrust/reduce.h>

int main() {
  const thrust::device_vector<int> v{1, 2, 3};
  std::cout << thrust::reduce(v.begin(), v.end()) << (WEFT_THRUST ? " on weft\n" : "\n");
}
