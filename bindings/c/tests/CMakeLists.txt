cmake_minimum_required(VERSION 3.17)
project(newlib C)

add_subdirectory(.. conekit)
add_executable(newlib newlib.c)
target_compile_options(newlib PRIVATE -Wall -Wextra -Werror)
target_link_libraries(newlib m --specs=nosys.specs)
conekit_link(newlib)
