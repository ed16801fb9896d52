# The drop-in's own suites. Thrust's examples are run by scripts/thrust-examples.

function(weft_add_drop_in_test name source label)
  weft_add_test(${source} "${label}" ${name})
  target_link_libraries(${name} PRIVATE weft::thrust)
  target_compile_definitions(${name} PRIVATE WEFT_THRUST_SHOW_WARNINGS)
  # Thrust converts a user's elements implicitly.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wno-float-conversion>)
endfunction()

foreach(suite algorithms containers policies)
  weft_add_drop_in_test(drop_in_${suite} ${suite}_test.cpp "${hardware}")
endforeach()
if(NOT backend STREQUAL "emulator")
  foreach(suite vocabulary resources shuffle)
    weft_add_drop_in_test(drop_in_${suite} ${suite}_test.cpp "${hardware}")
  endforeach()
endif()

if(hardware)
  weft_add_drop_in_test(drop_in_no_gpu no_gpu_test.cpp "")
  set_property(TEST drop_in_no_gpu APPEND PROPERTY ENVIRONMENT CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1)
  add_dependencies(cross_section drop_in_no_gpu drop_in_policies)
endif()

if(backend STREQUAL "cuda")
  foreach(first 0 1 2)
    weft_add_drop_in_test(drop_in_mixed_${first} mixed_test.cu gpu)
    target_compile_definitions(drop_in_mixed_${first} PRIVATE FIRST=${first})
  endforeach()
  add_dependencies(cross_section drop_in_mixed_1)
endif()
