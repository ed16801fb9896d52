# How weft's own samples, tests and benchmarks are compiled.

# The programs that use <weft/mpi.hpp> are left out where there is no MPI.
set(MPI_CXX_SKIP_MPICXX ON)
if(WEFT_BUILD_SAMPLES OR WEFT_BUILD_TESTS)
  find_package(MPI QUIET COMPONENTS CXX)
endif()

function(weft_warn_on target)
  set(by_nvcc $<COMPILE_LANG_AND_ID:CUDA,NVIDIA>)
  target_compile_options(${target} PRIVATE "$<IF:${by_nvcc},-Xcompiler=-Wall$<COMMA>-Wextra,-Wall;-Wextra;-Wconversion;-Wshadow>")
  if(WEFT_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE $<IF:${by_nvcc},--Werror=all-warnings,-Werror>)
  endif()
endfunction()

function(weft_add_program name)
  add_executable(${name})
  weft_target_sources(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE weft::weft)
  weft_warn_on(${name})
endfunction()
