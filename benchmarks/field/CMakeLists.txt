set(WEFT_FIELD_CCCL "" CACHE PATH "A CCCL for weft_field in place of the toolkit's: a checkout, or an include folder")

weft_add_program(weft_field main.cu data.cu ../tools.cu)
target_include_directories(weft_field PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# GCC takes an empty member of CUB's DispatchScan for uninitialized.
target_compile_options(weft_field PRIVATE -Xcompiler=-Wno-maybe-uninitialized)

if(EXISTS "${WEFT_FIELD_CCCL}/libcudacxx/include")
  target_include_directories(weft_field PRIVATE
    ${WEFT_FIELD_CCCL}/cub ${WEFT_FIELD_CCCL}/thrust ${WEFT_FIELD_CCCL}/libcudacxx/include)
elseif(EXISTS "${WEFT_FIELD_CCCL}/cub/version.cuh")
  target_include_directories(weft_field PRIVATE ${WEFT_FIELD_CCCL})
elseif(WEFT_FIELD_CCCL)
  message(FATAL_ERROR "WEFT_FIELD_CCCL is '${WEFT_FIELD_CCCL}', which has neither libcudacxx/include nor cub/version.cuh")
endif()

# JOBS.hpp has a function template JOBS. Each further argument instantiates it in a file of its own, so that they compile
# in parallel.
function(weft_field_for_types family jobs)
  foreach(types IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "${jobs}_${types}" name)
    configure_file(instance.cu.in ${name}.cu @ONLY)
    weft_target_sources(weft_field ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
  endforeach()
endfunction()

weft_field_for_types(engine basics u8 u16 u32 u64 double f32x2 f64x4)
weft_field_for_types(engine keyed i32,float i64,double float,i64 u16,f32x2)
weft_field_for_types(engine callables costly_hash table_walk)
weft_target_sources(weft_field histograms.cu enqueued.cu searches.cu)

weft_field_for_types(sorts sort_keys u8 u16 u32 u64 float double)
weft_field_for_types(sorts sort_pairs u32,u32 u64,u32 float,i64 u16,u32)
weft_target_sources(weft_field comparator_sort.cu enqueued_sorts.cu segmented_sort.cu top_k.cu)

weft_target_sources(weft_field rows.cu)
weft_field_for_types(matrices row_jobs float bf16)

foreach(jobs fused_scans fused_filters fused_runs fused_text)
  weft_field_for_types(pipelines ${jobs} cheap_hash costly_hash)
endforeach()
weft_target_sources(weft_field windows.cu)

weft_target_sources(weft_field hot_bins.cu group_by.cu few_elements.cu sycl_reduction.cu sycl_matrix_product.cu several_results.cu quantiles.cu)
