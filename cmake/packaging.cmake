# What is installed besides the layers' headers. It names no absolute path, so the tree may be moved or archived.

install(TARGETS weft_thrust EXPORT weft-targets)
install(DIRECTORY include/drop_in/thrust DESTINATION ${drop_in_folder} PATTERN .clang-format EXCLUDE)
file(GLOB linked RELATIVE ${PROJECT_SOURCE_DIR}/include/drop_in/weft include/drop_in/weft/*)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/drop_in/weft)
foreach(name IN LISTS linked)
  file(CREATE_LINK ../../${name} ${PROJECT_BINARY_DIR}/drop_in/weft/${name} RESULT unsupported SYMBOLIC)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/drop_in/weft DESTINATION ${drop_in_folder})

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/weft)
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(EXPORT weft-targets NAMESPACE weft:: DESTINATION ${package_folder})
install(FILES cmake/weft-config.cmake cmake/weft-backend.cmake cmake/weft-thrust.cmake
              ${PROJECT_BINARY_DIR}/weft-config-version.cmake DESTINATION ${package_folder})

# A bare compiler line for each back end.
set(pkgconfig_folder ${CMAKE_INSTALL_DATADIR}/pkgconfig)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig
           OUTPUT_VARIABLE includes_from_pkgconfig)
function(weft_add_pkgconfig name compiler cflags libs)
  configure_file(cmake/weft.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${pkgconfig_folder})
endfunction()
weft_add_pkgconfig(weft "GCC or Clang" "-fopenmp" "-fopenmp -pthread")
weft_add_pkgconfig(weft-emulator "GCC or Clang, with an emulated GPU" "-fopenmp -DWEFT_EMULATE=32"
                   "-fopenmp -pthread -lboost_context")
weft_add_pkgconfig(weft-cuda "nvcc" "--extended-lambda --expt-relaxed-constexpr --diag-suppress=20014 -Xcompiler=-fopenmp" "-lgomp")
weft_add_pkgconfig(weft-hip "hipcc" "-include weft/config/device_assertions.hpp" "-pthread")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME weft-${PROJECT_VERSION})
  include(CPack)
endif()
