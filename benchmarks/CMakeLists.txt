if(WEFT_CHOSEN_BACKEND STREQUAL "cpu")
  add_subdirectory(cpu)
  return()
elseif(NOT WEFT_CHOSEN_BACKEND STREQUAL "cuda")
  message(FATAL_ERROR "The benchmarks need WEFT_BACKEND=cuda or WEFT_BACKEND=cpu")
endif()
weft_add_program(weft_benchmarks
  harness.cu tools.cu engine.cu engine_peers.cu groups.cu group_peers.cu jobs.cu job_peers.cu kernels.cu batched.cu keys.cu key_peers.cu
  sorts.cu sorted_ranges.cu sort_peers.cu standard.cu standard_peers.cu streamed.cu scaling.cu
  drop_in.cu drop_in_calls.cu)
# At the tests' -O1, GCC takes an empty member of CUB's DispatchScan for uninitialized.
target_compile_options(weft_benchmarks PRIVATE -Xcompiler=-Wno-maybe-uninitialized)

# The same source once more, with the drop-in. Its Thrust has another namespace, or the linker would keep one copy of
# each call for both.
add_library(drop_in_calls OBJECT drop_in_calls.cu)
target_link_libraries(drop_in_calls PRIVATE weft::thrust)
target_compile_definitions(drop_in_calls PRIVATE THRUST_CUB_WRAPPED_NAMESPACE=with_drop_in)
target_sources(weft_benchmarks PRIVATE $<TARGET_OBJECTS:drop_in_calls>)

add_subdirectory(field EXCLUDE_FROM_ALL)
