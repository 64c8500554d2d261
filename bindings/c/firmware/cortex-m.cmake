# A toolchain file for arm-none-eabi-gcc. The processor is a Cortex-M4F, unless CFLAGS names another.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
if(NOT "$ENV{CFLAGS}" MATCHES "-mcpu")
  set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard")
endif()
