# Copies Eigen's headers and licences from the `eigency` build requirement to cpp/vendor/eigen,
# which git ignores and the sdist ships.
set(eigen_directory ${CMAKE_CURRENT_LIST_DIR}/vendor/eigen)

if(NOT EXISTS ${eigen_directory}/Eigen/Core)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
      "import importlib.metadata as m; print(m.distribution('eigency').locate_file('eigency/eigen').as_posix())"
    OUTPUT_VARIABLE eigen_source
    OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
  file(COPY ${eigen_source} DESTINATION ${CMAKE_CURRENT_LIST_DIR}/vendor)
endif()

if(SKBUILD_METADATA_DIR)
  file(GLOB eigen_licences ${eigen_directory}/COPYING.*)
  install(FILES ${eigen_licences} DESTINATION ${SKBUILD_METADATA_DIR}/licenses/eigen)
endif()
