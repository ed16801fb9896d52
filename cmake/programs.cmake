# How weft's own samples, tests and benchmarks are compiled.

# The programs that use <weft/mpi.hpp> are left out where there is no MPI.
set(MPI_CXX_SKIP_MPICXX ON)
if(WEFT_BUILD_SAMPLES OR WEFT_BUILD_TESTS)
  find_package(MPI QUIET COMPONENTS CXX)
endif()

function(weft_warn_on target)
  set(warnings -Wall -Wextra -Wconversion -Wshadow)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:${warnings}>" "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=-Wall,-Wextra>")
  if(WEFT_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Werror> $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--Werror=all-warnings>)
  endif()
endfunction()

function(weft_add_program name)
  add_executable(${name})
  weft_target_sources(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE weft::weft)
  weft_warn_on(${name})
endfunction()
