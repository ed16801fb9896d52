foreach(sample text_stats tour tpch bfs spmv draw_tokens)
  weft_add_program(${sample} ${sample}.cpp)
endforeach()

if(MPI_CXX_FOUND)
  weft_add_program(sort_across sort_across.cpp)
  target_link_libraries(sort_across PRIVATE MPI::MPI_CXX)
endif()
