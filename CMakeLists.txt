cmake_minimum_required(VERSION 3.22)
project(shadergauge VERSION 0.1.0 LANGUAGES C CXX)

option(SHADERGAUGE_TESTS "Build the tests and the benchmark" ON)
option(SHADERGAUGE_WERROR "Treat compiler warnings as errors" OFF)
option(SHADERGAUGE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SHADERGAUGE_FUZZ "Build the fuzz targets with libFuzzer, which needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(SHADERGAUGE_VERSION="${PROJECT_VERSION}")
include(cmake/Options.cmake)
include(cmake/Dependencies.cmake)
include(cmake/TreeSitter.cmake)

add_subdirectory(protocol)
add_subdirectory(server)
add_subdirectory(packaging)

if(SHADERGAUGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
