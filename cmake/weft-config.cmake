if(NOT TARGET weft::backend)
  include(${CMAKE_CURRENT_LIST_DIR}/weft-backend.cmake)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake)
