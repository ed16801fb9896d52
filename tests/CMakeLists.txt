# The same sources run on every back end. A test labelled `gpu` needs the hardware. The GPU compilers are slow, so their target
# `cross_section` builds the rest, and enough of those to show that they compile.
find_package(GTest REQUIRED)
option(WEFT_EVERY_ARCHITECTURE "Compile a sample for every NVIDIA architecture, not only a few" OFF)
option(WEFT_EVERY_SUITE "Also repeat suites where they add little: at the second warp width, under sanitizers, for every element type" ON)
set(WEFT_CHAIN_SEED 1 CACHE STRING "Draws the chains of views that chains_test compiles")
option(WEFT_EMULATE_ROCPRIM "Run the primitives through rocPRIM on the emulator" OFF)

set(backend ${WEFT_CHOSEN_BACKEND})
if(backend MATCHES "cuda|hip")
  set(hardware gpu)
endif()

# Clang 15 crashes in HIP mode on GoogleTest's std::map of strings if it comes from libstdc++ 12.
if(backend STREQUAL "hip" AND CMAKE_${WEFT_LANGUAGE}_COMPILER_VERSION VERSION_LESS 16)
  foreach(folder /usr/include/c++/11 /usr/include/${CMAKE_LIBRARY_ARCHITECTURE}/c++/11)
    add_compile_options(-stdlib++-isystem${folder})
  endforeach()
endif()

# GCC spends a tenth of its time on these files collecting garbage, unless it may first grow to 1.5 GB.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=1500000>")

# With rocPRIM's own headers, the emulator runs the lowering that AMD GPUs get.
if(WEFT_EMULATE_ROCPRIM)
  find_path(ROCPRIM_HEADERS rocprim/rocprim_version.hpp PATHS /opt/rocm/include REQUIRED)
  include_directories(SYSTEM hip_stand_in ${ROCPRIM_HEADERS})
  add_compile_definitions(WEFT_EMULATE_ROCPRIM)
  add_compile_options(-fno-strict-aliasing)  # rocPRIM's vector loads
endif()

# More threads than most machines' cores, and no power of two. Some tests ask for more memory than there is.
set(environment OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive ASAN_OPTIONS=allocator_may_return_null=1)

# Archer tells ThreadSanitizer of OpenMP's barriers. The sanitizer's operator new gives way to a test's only if it is in
# a shared library.
string(REGEX MATCH "-fsanitize=(address|thread)" sanitizer "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")
if(sanitizer MATCHES "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-resource-dir OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_library(ARCHER archer HINTS ${resources}/../.. REQUIRED)
  list(APPEND environment OMP_TOOL_LIBRARIES=${ARCHER} TSAN_OPTIONS=ignore_noninstrumented_modules=1:allocator_may_return_null=1)
  add_link_options(-shared-libsan LINKER:-rpath,${resources}/lib/linux)
endif()

# Reading GoogleTest and weft is a quarter of the time of a suite's build, so GCC does that once.
if(NOT hardware AND NOT sanitizer AND NOT WEFT_EMULATE_ROCPRIM AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  file(GENERATE OUTPUT common_headers.cpp CONTENT "")
  add_library(common_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/common_headers.cpp)
  target_link_libraries(common_headers PRIVATE weft::weft GTest::gtest)
  target_precompile_headers(common_headers PRIVATE <gtest/gtest.h> <weft/weft.hpp>)
  weft_warn_on(common_headers)
endif()
# These have flags of their own, or must include something before weft.
set(reads_own_headers "^(cpu|debug_info|deterministic|emulator|host_proxy|host_view|interop|macros|several_results|sycl|two_copies)_test$|^drop_in_")

# The test is named for its source, unless a third argument names it.
function(weft_add_test source label)
  cmake_path(GET source STEM name)
  if(ARGC GREATER 2)
    set(name ${ARGV2})
  endif()
  weft_add_program(${name} ${source})
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  if(TARGET common_headers AND NOT name MATCHES ${reads_own_headers})
    target_precompile_headers(${name} REUSE_FROM common_headers)
  endif()
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS "${label}" ENVIRONMENT "${environment}")
endfunction()

if(NOT WEFT_EMULATE_ROCPRIM)
  add_subdirectory(sweep)
endif()
if(sanitizer AND NOT WEFT_EVERY_SUITE)
  return()
endif()

# The suites that the lowering matters to.
if(NOT backend STREQUAL "cpu")
  foreach(suite core/collective core/transfer core/sort core/block engine/look_back)
    weft_add_test(${suite}_test.cpp "${hardware}")
  endforeach()
endif()
# The rocprim64 preset runs these at the second width.
if(WEFT_EVERY_SUITE OR WEFT_EMULATE_ROCPRIM OR NOT WEFT_EMULATE EQUAL 64)
  foreach(suite algorithm/reduce algorithm/scan views/pipeline algorithm/copy_batched)
    weft_add_test(${suite}_test.cpp "${hardware}")
  endforeach()
endif()
if(WEFT_EMULATE_ROCPRIM)
  return()
endif()

# The suites that the warp's width matters most to.
foreach(suite algorithm/keyed algorithm/segmented sorting/sorts sorting/merge policies/queue views/rows hashing/aggregate)
  weft_add_test(${suite}_test.cpp "${hardware}")
endforeach()
if(NOT backend STREQUAL "cpu")
  weft_add_test(engine/engine_test.cpp "${hardware}")
  weft_add_test(policies/group_test.cpp "${hardware}")
endif()
if(backend STREQUAL "emulator" AND WEFT_EMULATE EQUAL 64 AND NOT WEFT_EVERY_SUITE)
  return()
endif()

foreach(suite algorithm/bins algorithm/run engine/deterministic engine/early_end engine/memo)
  weft_add_test(${suite}_test.cpp "${hardware}")
endforeach()
if(NOT backend STREQUAL "cpu")
  weft_add_test(engine/streaming_test.cpp "${hardware}")
endif()
if(backend STREQUAL "emulator")  # less than its largest input
  set_property(TEST streaming_test APPEND PROPERTY ENVIRONMENT WEFT_EMULATOR_MEMORY=2000000)
endif()


foreach(suite algorithm/copy algorithm/transform algorithm/text_stats algorithm/search algorithm/rearrange algorithm/shuffle algorithm/totals
              engine/element engine/host_data engine/async engine/overlap sorting/sort_keys sorting/quantiles views/windows
              views/views views/groups views/each views/columns views/group_element views/chains hashing/join)
  weft_add_test(${suite}_test.cpp "${hardware}")
endforeach()
target_compile_definitions(chains_test PRIVATE CHAIN_SEED=${WEFT_CHAIN_SEED})
foreach(suite tutorial extending several_results cookbook cookbook_arrays)
  weft_add_test(docs/${suite}_test.cpp "${hardware}")
endforeach()
weft_add_test(policies/device_vector_test.cpp "${hardware}")
# The cpu back end runs these too, and they are among the slowest to compile for the emulator.
if(WEFT_EVERY_SUITE OR NOT backend STREQUAL "emulator")
  weft_add_test(engine/cpu_test.cpp "")
  target_compile_definitions(cpu_test PRIVATE _GLIBCXX_USE_TBB_PAR_BACKEND=0)  # so that <execution> needs no TBB
  if(NOT hardware AND NOT sanitizer)
    weft_add_test(engine/debug_info_test.cpp "")
    target_compile_options(debug_info_test PRIVATE -g -O0)
  endif()
  weft_add_test(views/interop_test.cpp "${hardware}")
  weft_add_test(docs/matrices_test.cpp "${hardware}")
  if(MPI_CXX_FOUND)
    add_subdirectory(mpi)
  endif()
endif()
weft_add_test(policies/sycl_test.cpp "${hardware}")
weft_add_test(policies/trace_test.cpp "${hardware}")
set_property(TEST trace_test APPEND PROPERTY ENVIRONMENT WEFT_TRACE=1)
weft_add_test(macros/macros_test.cpp "${hardware}")
weft_add_test(core/support_test.cpp "")
target_compile_definitions(support_test PRIVATE EXPECTED_BACKEND="${backend}")

if(backend STREQUAL "cpu")
  weft_add_test(algorithm/host_element_test.cpp "")
  weft_add_test(sorting/host_sort_test.cpp "")
  weft_add_test(hashing/host_keys_test.cpp "")
  weft_add_test(views/host_view_test.cpp "")
  weft_add_test(views/host_owners_test.cpp "")
  weft_add_test(views/host_proxy_test.cpp "")
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    set(every_error -ferror-limit=0)
  endif()
  add_test(NAME messages COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/messages/check.sh ${CMAKE_CURRENT_SOURCE_DIR}/messages/wrong_calls.cpp
                   ${CMAKE_CXX_COMPILER} "-I$<JOIN:$<TARGET_PROPERTY:weft::weft,INTERFACE_INCLUDE_DIRECTORIES>,;-I>" ${every_error})
  if(TARGET OpenMP::OpenMP_CXX)
    weft_add_test(engine/cpu_loops_test.cpp "")
    weft_add_test(engine/cpu_threads_test.cpp "")
  endif()
  target_compile_options(deterministic_test PRIVATE -O2 -march=native)  # so that there are multiplies to fuse
else()
  weft_add_test(engine/graph_test.cpp "${hardware}")
  weft_add_test(sorting/gpu_sort_test.cpp "${hardware}")
  weft_add_test(sorting/radix_test.cpp "${hardware}")
  weft_add_test(docs/manual_test.cpp "${hardware}")
endif()

if(backend STREQUAL "emulator")
  weft_add_test(backends/emulator_test.cpp "")
  target_sources(emulator_test PRIVATE backends/on_the_cpu_back_end.cpp)
  set_source_files_properties(backends/on_the_cpu_back_end.cpp PROPERTIES COMPILE_OPTIONS -UWEFT_EMULATE)
endif()

if(hardware)
  foreach(suite engine/huge sorting/huge_ordered engine/stress)
    weft_add_test(${suite}_test.cpp gpu)
  endforeach()
  set_tests_properties(huge_test huge_ordered_test stress_test PROPERTIES RESOURCE_LOCK whole_gpu)
  weft_add_test(backends/no_gpu_test.cpp "")
  set_property(TEST no_gpu_test APPEND PROPERTY ENVIRONMENT CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1)
endif()

if(backend STREQUAL "cuda")
  weft_add_test(backends/cuda_test.cu gpu)
  weft_add_test(backends/cuda_types_test.cu gpu)
  add_library(architectures OBJECT)
  weft_target_sources(architectures ${PROJECT_SOURCE_DIR}/samples/tour.cpp backends/launch_bounds.cu)
  target_link_libraries(architectures PRIVATE weft::weft)
  weft_warn_on(architectures)
  set(architectures 75 80 120)
  if(WEFT_EVERY_ARCHITECTURE)
    list(APPEND architectures 86 87 89 90 100 103 110)
  endif()
  # Blackwell came with CUDA 12.8, and sm_103 and sm_110 after it.
  if(CMAKE_CUDA_COMPILER_TOOLKIT_VERSION VERSION_LESS 12.8)
    list(REMOVE_ITEM architectures 100 120)
  endif()
  if(CMAKE_CUDA_COMPILER_TOOLKIT_VERSION VERSION_LESS 13)
    list(REMOVE_ITEM architectures 103 110)
  endif()
  set_target_properties(architectures PROPERTIES CUDA_ARCHITECTURES "${architectures}")
  add_custom_target(cross_section DEPENDS
    no_gpu_test cpu_test support_test engine_test queue_test sort_test architectures)
endif()

if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
  add_test(NAME quiet_build COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20 --extended-lambda --expt-relaxed-constexpr
                   "-I$<JOIN:$<TARGET_PROPERTY:weft::weft,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
                   $<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>
                   -DWEFT_PRIMITIVES=${WEFT_PRIMITIVES} -ptx ${CMAKE_CURRENT_SOURCE_DIR}/backends/quiet_build.cu)
  set_tests_properties(quiet_build PROPERTIES FAIL_REGULAR_EXPRESSION ".")
endif()

if(backend STREQUAL "hip")
  add_library(kernel_constraints OBJECT)
  weft_target_sources(kernel_constraints backends/kernel_constraints.cpp backends/amd_warp_width.cpp)
  target_link_libraries(kernel_constraints PRIVATE weft::weft)
  weft_warn_on(kernel_constraints)
  add_custom_target(cross_section DEPENDS
    no_gpu_test cpu_test support_test engine_test sort_test collective_test group_test gpu_sort_test kernel_constraints draw_tokens)
endif()

add_test(NAME text_stats_program COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/text_stats_test.sh $<TARGET_FILE:text_stats>)
add_test(NAME draw_tokens_program COMMAND draw_tokens 9 5001)
add_test(NAME job_programs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/jobs_test.sh $<TARGET_FILE_DIR:bfs> ${backend})
set_tests_properties(text_stats_program draw_tokens_program job_programs PROPERTIES LABELS "${hardware}" ENVIRONMENT "${environment}")

# The other ways differ only in how the files arrive, which no back end changes.
set(ways install pkg-config)
if(backend STREQUAL "cpu")
  list(APPEND ways archive fetch subdirectory)
endif()
foreach(way IN LISTS ways)
  add_test(NAME consumer.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumer_test.sh ${way} ${PROJECT_BINARY_DIR} ${backend}
           -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DWEFT_EMULATE=${WEFT_EMULATE}
           -DWEFT_THRUST_PATH=$<JOIN:${WEFT_THRUST_PATH},$<SEMICOLON>> -DGPU_TARGETS=$<JOIN:${GPU_TARGETS},$<SEMICOLON>>)
  set_tests_properties(consumer.${way} PROPERTIES LABELS "${hardware}" SKIP_RETURN_CODE 77)
endforeach()

add_subdirectory(two_copies)
if(WEFT_HAS_THRUST)
  add_subdirectory(drop_in)
endif()
add_subdirectory(misuse)
add_subdirectory(memory)
