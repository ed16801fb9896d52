foreach(sample text_stats tour tpch bfs spmv)
  weft_add_program(${sample} ${sample}.cpp)
endforeach()
