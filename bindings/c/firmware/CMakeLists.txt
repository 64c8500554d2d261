# The program that `bindings/c/run` builds. MODEL_FOLDER holds model.cone, and model.h from `conekit export`.
cmake_minimum_required(VERSION 3.17)
project(firmware C)

add_executable(firmware.elf classify.c board.c)
target_include_directories(firmware.elf PRIVATE ${MODEL_FOLDER})
target_compile_options(firmware.elf PRIVATE -std=c99 -Os -ffunction-sections -Wall -Wextra -Werror)
target_link_options(firmware.elf PRIVATE -nostartfiles --specs=nano.specs -T${CMAKE_CURRENT_SOURCE_DIR}/board.ld)

find_package(conekit REQUIRED PATHS ${CMAKE_CURRENT_SOURCE_DIR}/..)
conekit_link(firmware.elf MODEL ${MODEL_FOLDER}/model.cone ONLY recognizer)
