# For add_subdirectory and FetchContent. find_package reads conekit-config.cmake itself.
cmake_minimum_required(VERSION 3.17)
include(${CMAKE_CURRENT_LIST_DIR}/conekit-config.cmake)
