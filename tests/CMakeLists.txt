# The same sources run on every back end. A test labelled `gpu` needs the hardware; the target `cross_section`
# builds the rest, and enough of those to show that they compile.
find_package(GTest REQUIRED)
option(WEFT_EVERY_ARCHITECTURE "Compile a sample for every NVIDIA architecture, not only a few" OFF)

set(backend ${WEFT_CHOSEN_BACKEND})
if(backend MATCHES "cuda|hip")
  set(hardware gpu)
endif()

function(weft_add_test source label)
  cmake_path(GET source STEM name)
  weft_add_program(${name} ${source})
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
  # More threads than most machines' cores, and no power of two.
  set_tests_properties(${name} PROPERTIES LABELS "${label}" ENVIRONMENT "OMP_NUM_THREADS=3;OMP_WAIT_POLICY=passive")
endfunction()

foreach(suite copy transform reduce scan pipeline element host_data text_stats)
  weft_add_test(algorithms/${suite}_test.cpp "${hardware}")
endforeach()
weft_add_test(policies/device_vector_test.cpp "${hardware}")
weft_add_test(algorithms/cpu_test.cpp "")
weft_add_test(core/support_test.cpp "")
target_compile_definitions(support_test PRIVATE EXPECTED_BACKEND="${backend}")

if(NOT backend STREQUAL "cpu")
  foreach(suite algorithms/engine algorithms/look_back core/collective)
    weft_add_test(${suite}_test.cpp "${hardware}")
  endforeach()
endif()

if(backend STREQUAL "emulator")
  weft_add_test(backends/emulator_test.cpp "")
endif()

if(hardware)
  weft_add_test(algorithms/huge_test.cpp gpu)
  weft_add_test(backends/no_gpu_test.cpp "")
  set_property(TEST no_gpu_test APPEND PROPERTY ENVIRONMENT CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1)
  add_custom_target(cross_section DEPENDS no_gpu_test cpu_test support_test engine_test text_stats tour)
endif()

if(backend STREQUAL "cuda")
  weft_add_test(backends/cuda_test.cu gpu)
  add_library(architectures OBJECT)
  weft_target_sources(architectures ${PROJECT_SOURCE_DIR}/samples/tour.cpp)
  target_link_libraries(architectures PRIVATE weft::weft)
  weft_warn_on(architectures)
  if(WEFT_EVERY_ARCHITECTURE)
    set_target_properties(architectures PROPERTIES CUDA_ARCHITECTURES "75;80;86;87;89;90;100;103;110;120")
  else()
    set_target_properties(architectures PROPERTIES CUDA_ARCHITECTURES "75;80;120")
  endif()
  add_dependencies(cross_section architectures)
endif()

add_test(NAME text_stats_program COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/text_stats_test.sh $<TARGET_FILE:text_stats>)
add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR}
         -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DWEFT_BACKEND=${backend} -DWEFT_EMULATE=${WEFT_EMULATE})
set_tests_properties(text_stats_program install PROPERTIES LABELS "${hardware}")

add_subdirectory(misuse)
