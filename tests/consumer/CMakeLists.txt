# A user's project, which finds an installed weft.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(weft 0.1 REQUIRED)
add_executable(tour)
weft_target_sources(tour ${TOUR_SOURCE})
target_link_libraries(tour PRIVATE weft::weft)

add_executable(for_thrust)
weft_target_sources(for_thrust for_thrust.cpp)
target_link_libraries(for_thrust PRIVATE weft::thrust)
