# A user's project. It takes weft from the git repository WEFT_URL, from the folder WEFT_FOLDER, or else from an install.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)
enable_testing()

if(WEFT_URL)
  include(FetchContent)
  FetchContent_Declare(weft GIT_REPOSITORY ${WEFT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(weft)
elseif(WEFT_FOLDER)
  add_subdirectory(${WEFT_FOLDER} weft)
else()
  find_package(weft 0.1 REQUIRED)
endif()

# An installed target's headers would otherwise be the system's, whose warnings are not shown.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_executable(tour)
weft_target_sources(tour tour.cpp)
target_link_libraries(tour PRIVATE weft::weft)
if(NOT WEFT_CHOSEN_BACKEND STREQUAL "hip")
  target_compile_options(tour PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wconversion;-Werror>")
endif()

add_executable(for_thrust EXCLUDE_FROM_ALL)
weft_target_sources(for_thrust for_thrust.cpp)
target_link_libraries(for_thrust PRIVATE weft::thrust)
