# Turns WEFT_BACKEND into the target weft::backend. The source tree and the installed package both read this
# file, so one install serves every back end.
set(WEFT_BACKEND auto CACHE STRING "Where weft::gpu and weft::device run: auto, cuda, hip, emulator or cpu")
set(WEFT_EMULATE 32 CACHE STRING "The emulator's warp width: 32 or 64")
set(WEFT_PRIMITIVES vendor CACHE STRING "Whose warp and block primitives run: vendor or portable")
option(WEFT_HIGHWAY "Sort on the CPU with Highway's vqsort, if Highway is installed" ON)
option(WEFT_NVTX "Name each call in NVIDIA's profilers" OFF)
set_property(CACHE WEFT_BACKEND PROPERTY STRINGS auto cuda hip emulator cpu)

if(NOT WEFT_BACKEND MATCHES "^(auto|cuda|hip|emulator|cpu)$")
  message(FATAL_ERROR "WEFT_BACKEND is '${WEFT_BACKEND}', but must be auto, cuda, hip, emulator or cpu")
endif()
if(NOT WEFT_PRIMITIVES MATCHES "^(vendor|portable)$")
  message(FATAL_ERROR "WEFT_PRIMITIVES is '${WEFT_PRIMITIVES}', but must be vendor or portable")
endif()

# Only a top-level directory can enable a language for the targets of a whole project.
get_property(weft_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
string(COMPARE EQUAL "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" weft_may_enable_language)

set(weft_backend ${WEFT_BACKEND})
if(weft_backend STREQUAL "auto")
  set(weft_backend cpu)
  if("HIP" IN_LIST weft_languages OR CMAKE_CXX_COMPILER MATCHES "hipcc" OR (CMAKE_CXX_COMPILER MATCHES "amdclang" AND GPU_TARGETS))
    set(weft_backend hip)
  elseif("CUDA" IN_LIST weft_languages)
    set(weft_backend cuda)
  elseif(weft_may_enable_language AND EXISTS /dev/nvidiactl)
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER)
      set(weft_backend cuda)
    endif()
  endif()
endif()
set(WEFT_CHOSEN_BACKEND ${weft_backend} CACHE INTERNAL "WEFT_BACKEND, with auto resolved")
message(STATUS "weft: ${weft_backend} back end")

add_library(weft::backend INTERFACE IMPORTED GLOBAL)
target_compile_features(weft::backend INTERFACE cxx_std_20)
target_compile_definitions(weft::backend INTERFACE WEFT_PRIMITIVES=${WEFT_PRIMITIVES})



if(WEFT_NVTX)
  find_package(CUDAToolkit REQUIRED)
  target_include_directories(weft::backend INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(weft::backend INTERFACE ${CMAKE_DL_LIBS})
  target_compile_definitions(weft::backend INTERFACE WEFT_NVTX)
endif()

if(WEFT_HIGHWAY AND NOT TARGET hwy::hwy_contrib)
  find_package(hwy 1 CONFIG QUIET)
endif()
if(WEFT_HIGHWAY AND TARGET hwy::hwy_contrib)
  message(STATUS "weft: sorts on the CPU use Highway")
  target_link_libraries(weft::backend INTERFACE hwy::hwy_contrib)
  target_compile_definitions(weft::backend INTERFACE WEFT_HIGHWAY)
endif()

set(weft_language CXX)
if(weft_backend STREQUAL "cuda")
  if(NOT "CUDA" IN_LIST weft_languages)
    if(NOT weft_may_enable_language)
      message(FATAL_ERROR "WEFT_BACKEND=cuda needs CUDA among your project's languages: project(... CXX CUDA)")
    endif()
    enable_language(CUDA)
  endif()
  if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA" AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
    message(FATAL_ERROR "weft needs CUDA 12.0 or later, for C++20, and this nvcc is ${CMAKE_CUDA_COMPILER_VERSION}")
  endif()
  set(weft_language CUDA)
  # The standard goes as a flag, since CMake before 3.25.2 does not know that nvcc has C++20.
  # Warning 20014 has no position, so the headers cannot turn it off for their own lines.
  target_compile_options(weft::backend INTERFACE
    $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--extended-lambda;--expt-relaxed-constexpr;--diag-suppress=20014>")
elseif(weft_backend STREQUAL "hip")
  # Either HIP is one of the project's languages, or the C++ compiler is a Clang, to which hip::device adds -x hip.
  if(NOT "HIP" IN_LIST weft_languages AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    if(NOT weft_may_enable_language)
      message(FATAL_ERROR "WEFT_BACKEND=hip needs HIP among your project's languages, or amdclang++ or hipcc as its C++ compiler")
    endif()
    enable_language(HIP)
    list(APPEND weft_languages HIP)
  endif()
  if("HIP" IN_LIST weft_languages)
    set(weft_language HIP)
    target_compile_features(weft::backend INTERFACE hip_std_20)
  elseif(GPU_TARGETS)
    find_package(hip REQUIRED)
    target_link_libraries(weft::backend INTERFACE hip::device)
  else()  # the compiler would ask the machine, and fail where there is no GPU
    message(FATAL_ERROR "WEFT_BACKEND=hip needs the architectures, such as -DGPU_TARGETS=gfx90a")
  endif()
  find_package(rocprim REQUIRED)
  target_link_libraries(weft::backend INTERFACE roc::rocprim)
elseif(weft_backend STREQUAL "emulator")
  find_package(Boost CONFIG REQUIRED COMPONENTS context)
  target_link_libraries(weft::backend INTERFACE Boost::context)
  target_compile_definitions(weft::backend INTERFACE WEFT_EMULATE=${WEFT_EMULATE})
endif()

set(WEFT_LANGUAGE ${weft_language} CACHE INTERNAL "The language of the files that use the chosen back end")

find_package(Threads REQUIRED)
find_package(OpenMP QUIET COMPONENTS CXX)
target_link_libraries(weft::backend INTERFACE Threads::Threads)
# The program links the C++ compiler's OpenMP runtime, and Clang's code cannot use GCC's.
set(weft_compiler ${CMAKE_${weft_language}_COMPILER_ID})
if(OpenMP_CXX_FOUND AND NOT CMAKE_CXX_COMPILER MATCHES "hipcc" AND weft_compiler MATCHES "^(NVIDIA|${CMAKE_CXX_COMPILER_ID})$")
  target_link_libraries(weft::backend INTERFACE OpenMP::OpenMP_CXX)
  target_compile_options(weft::backend INTERFACE
    $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=${OpenMP_CXX_FLAGS}>
    $<$<OR:$<COMPILE_LANG_AND_ID:CUDA,Clang>,$<COMPILE_LANGUAGE:HIP>>:${OpenMP_CXX_FLAGS}>)
else()
  message(STATUS "weft: without OpenMP, weft::par runs on one thread")
endif()

if(weft_backend MATCHES "cuda|hip" AND weft_compiler STREQUAL "Clang")
  target_compile_options(weft::backend INTERFACE "SHELL:-include weft/config/device_assertions.hpp")
endif()

# Adds sources to a target and compiles them for the chosen back end, whatever their extension.
function(weft_target_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ${WEFT_LANGUAGE})
endfunction()
