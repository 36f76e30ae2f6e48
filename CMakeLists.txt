cmake_minimum_required(VERSION 3.21...4.0)
project(eigenpca LANGUAGES CXX)

set(EIGENPCA_LEVELS "" CACHE STRING "Instruction-set levels to build (default: all for this processor type)")
set(EIGENPCA_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")
option(EIGENPCA_UNITY "Compile the sources together: a quicker clean build, a slower rebuild" ON)
option(EIGENPCA_WERROR "Treat warnings in our own code as errors" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 3 CONFIG REQUIRED)
find_package(Threads REQUIRED)
include(cpp/vendor_eigen.cmake)

if(NOT EIGENPCA_LEVELS)
  include(CheckCXXSourceCompiles)
  check_cxx_source_compiles("
    #if !defined(__x86_64__) && !defined(_M_X64)
    #error
    #endif
    int main() {}" EIGENPCA_X86)
  set(EIGENPCA_LEVELS baseline)
  if(EIGENPCA_X86)
    list(APPEND EIGENPCA_LEVELS v3 v4)
  endif()
endif()

if(MSVC)
  set(flags_v3 /arch:AVX2)
  set(flags_v4 /arch:AVX512)
  set(common_flags /bigobj /permissive-)
else()
  set(flags_v3 -march=x86-64-v3)
  set(flags_v4 -march=x86-64-v4)
  # Packet types carry attributes that template arguments drop, harmlessly.
  set(common_flags -Wall -Wextra -Wno-ignored-attributes -Wno-psabi -fno-math-errno)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC 12 warns of the deliberately undefined operands in its own AVX-512 intrinsics.
    list(APPEND flags_v4 -Wno-maybe-uninitialized -Wno-uninitialized)
  endif()
endif()
if(EIGENPCA_SANITIZE)
  set(sanitizer_flags -fsanitize=${EIGENPCA_SANITIZE} -fno-sanitize-recover=all)
  list(APPEND common_flags ${sanitizer_flags} -O1 -g1 -UNDEBUG -fno-omit-frame-pointer)
endif()

function(add_extension name)
  python_add_library(${name} MODULE WITH_SOABI ${ARGN})
  target_compile_options(${name} PRIVATE ${common_flags})
  target_link_options(${name} PRIVATE ${sanitizer_flags})
  set_target_properties(${name} PROPERTIES COMPILE_WARNING_AS_ERROR ${EIGENPCA_WERROR})
  install(TARGETS ${name} DESTINATION eigenpca/_native)
endfunction()

add_extension(_probe cpp/bindings/probe.cpp)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/core/*.cpp)
file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
list(FILTER binding_sources EXCLUDE REGEX "probe.cpp$")
set_source_files_properties(${core_sources} PROPERTIES UNITY_GROUP core)
set_source_files_properties(${binding_sources} PROPERTIES UNITY_GROUP bindings)
# It includes <windows.h>, whose macros (`near`, `small`) would reach the files after it.
set_source_files_properties(cpp/core/base/memory.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION "${WIN32}")

# One module for each level. Linked into one binary, the levels would share template instances.
foreach(level IN LISTS EIGENPCA_LEVELS)
  set(name _core_${level})
  add_extension(${name} ${core_sources} ${binding_sources})
  target_include_directories(${name} PRIVATE cpp)
  target_include_directories(${name} SYSTEM PRIVATE ${eigen_directory})
  target_link_libraries(${name} PRIVATE pybind11::headers Threads::Threads)
  target_compile_options(${name} PRIVATE ${flags_${level}})
  target_compile_definitions(${name} PRIVATE
    EIGEN_DONT_PARALLELIZE
    EIGEN_FAST_MATH=0  # or else its AVX-512 square root is an approximation
    EIGEN_USE_AVX512_TRSM_KERNELS=0  # slow to compile, for a minor step
    EIGENPCA_MODULE=${name}
    EIGENPCA_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${EIGENPCA_UNITY} UNITY_BUILD_MODE GROUP)
  if(NOT EIGENPCA_UNITY)
    target_precompile_headers(${name} PRIVATE <Eigen/Core>)
  endif()
endforeach()
