# The drop-in's own suites. Thrust's examples are run by scripts/thrust-examples.

function(weft_add_drop_in_test suite label)
  weft_add_test(${suite}_test.cpp "${label}" drop_in_${suite})
  target_link_libraries(drop_in_${suite} PRIVATE weft::thrust)
  # CCCL deprecates the function objects and iterators that most programs still use.
  target_compile_definitions(drop_in_${suite} PRIVATE CCCL_IGNORE_DEPRECATED_API)
  if(sanitizer MATCHES "address")  # Thrust binds references to null: its systems' tags, and an empty range's start
    target_compile_options(drop_in_${suite} PRIVATE -fno-sanitize=null)
  endif()
  set_property(TEST drop_in_${suite} APPEND PROPERTY ENVIRONMENT WEFT_TRACE=1)
endfunction()

foreach(suite ordered totals selections iterators policies)
  weft_add_drop_in_test(${suite} "${hardware}")
endforeach()

if(hardware)
  weft_add_drop_in_test(no_gpu "")
  set_property(TEST drop_in_no_gpu APPEND PROPERTY ENVIRONMENT CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1)
  add_dependencies(cross_section drop_in_no_gpu drop_in_policies)
endif()

if(backend STREQUAL "cuda")
  weft_add_drop_in_test(mixed gpu)
  target_sources(drop_in_mixed PRIVATE mixed_host_file.cpp)
  # A file with neither C++20 nor nvcc's flags.
  add_library(drop_in_older_file OBJECT)
  weft_target_sources(drop_in_older_file mixed_older_file.cpp)
  target_include_directories(drop_in_older_file PRIVATE ${PROJECT_SOURCE_DIR}/include/drop_in)
  target_link_libraries(drop_in_older_file PRIVATE weft::installed_thrust)
  target_compile_definitions(drop_in_older_file PRIVATE WEFT_THRUST_QUIET)
  target_link_libraries(drop_in_mixed PRIVATE drop_in_older_file)
endif()

if(backend STREQUAL "cpu" OR CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
  set(compiler ${CMAKE_CXX_COMPILER} -fopenmp -x c++)
  if(backend STREQUAL "cuda")
    set(compiler ${CMAKE_CUDA_COMPILER} --extended-lambda --expt-relaxed-constexpr -x cu)
  endif()
  add_test(NAME drop_in_activation COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/activation_test.sh ${compiler}
                   "-I$<JOIN:$<TARGET_PROPERTY:weft::thrust,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
                   "-D$<JOIN:$<TARGET_PROPERTY:weft::thrust,INTERFACE_COMPILE_DEFINITIONS>,;-D>")
endif()
