find_package(OpenMP REQUIRED COMPONENTS CXX)
weft_add_program(weft_cpu_benchmarks
  main.cpp keys.cpp large.cpp rows.cpp std_peers.cpp thrust_peers.cpp small.cpp small_reads.cpp small_writes.cpp small_sorts.cpp)
# Where a short loop happens to lie can halve its speed, for weft and its peers alike.
target_compile_options(weft_cpu_benchmarks PRIVATE -falign-functions=64 -falign-loops=64)

# A peer that is not installed leaves its column empty.
find_package(TBB QUIET CONFIG)
if(TBB_FOUND)
  target_link_libraries(weft_cpu_benchmarks PRIVATE TBB::tbb)
  target_compile_definitions(weft_cpu_benchmarks PRIVATE WITH_TBB)
endif()
find_path(THRUST_HEADERS thrust/system/omp/execution_policy.h
  HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include/cccl include)
if(THRUST_HEADERS)
  target_include_directories(weft_cpu_benchmarks SYSTEM PRIVATE ${THRUST_HEADERS})
  target_compile_definitions(weft_cpu_benchmarks PRIVATE WITH_THRUST THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP)
endif()
