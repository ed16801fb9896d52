# Ranks share this machine's memory, and its GPU. They may outnumber its cores, and run as root in a container.
set(mpi_environment ${environment} OMP_NUM_THREADS=2 ASAN_OPTIONS=detect_leaks=0
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=^tcp,openib,uct,ofi OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)

# Further arguments are added to the environment.
function(weft_add_mpi_test name program ranks)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${program}>)
  set_tests_properties(${name} PROPERTIES LABELS "${hardware}" ENVIRONMENT "${mpi_environment};${ARGN}")
endfunction()

weft_add_program(across_test across_test.cpp keys_test.cpp disagree_test.cpp after_macros.cpp main.cpp)
target_link_libraries(across_test PRIVATE GTest::gtest MPI::MPI_CXX)
weft_add_mpi_test(across_test.1 across_test 1)
weft_add_mpi_test(across_test.2 across_test 2)
weft_add_mpi_test(sort_across_program sort_across 3)

if(hardware)
  weft_add_mpi_test(across_test.pinned across_test 2 WEFT_MPI_GPU_AWARE=0)
  weft_add_program(across_huge_test huge_test.cpp main.cpp)
  target_link_libraries(across_huge_test PRIVATE GTest::gtest MPI::MPI_CXX)
  weft_add_mpi_test(across_huge_test across_huge_test 2)
else()
  weft_add_mpi_test(across_test.5 across_test 5)
endif()
# Any MPI can read the emulator's device memory.
if(backend STREQUAL "emulator")
  weft_add_mpi_test(across_test.gpu_aware across_test 2 WEFT_MPI_GPU_AWARE=1)
endif()
