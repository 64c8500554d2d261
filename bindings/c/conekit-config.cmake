# The CMake package. It defines one function, which builds the library for a target's processor and links it:
#
#   conekit_link(<target> [MODEL <file.cone>] [ONLY <part>...] [RUST_TARGET <triple>])
#
# MODEL builds that model in, and leaves out the code that it does not run.
# ONLY names the parts to build, of recognizer, detector, enrolment and geometry. The default is all.
# RUST_TARGET names the processor, where it cannot be told from the compiler and its flags.

if(CMAKE_VERSION VERSION_LESS 3.17)
  message(FATAL_ERROR "conekit needs CMake 3.17 or later")
endif()

# Sets `triple` and `cpu` to Rust's names for the processor that the compiler builds `target` for.
function(_conekit_processor target)
  get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
  string(GENEX_STRIP "${options}" options)
  if(CMAKE_C_COMPILER_LOADED)
    set(language C)
  else()
    set(language CXX)
  endif()
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_${language}_FLAGS}")
  if(CMAKE_${language}_COMPILER_TARGET)
    list(APPEND flags --target=${CMAKE_${language}_COMPILER_TARGET})
  endif()
  execute_process(
    COMMAND ${CMAKE_${language}_COMPILER} ${flags} ${options} -dM -E -x c
            ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include/conekit.h
    OUTPUT_VARIABLE macros ERROR_QUIET)

  if(macros MATCHES "__ARM_ARCH_6M__")
    set(triple thumbv6m-none-eabi)
  elseif(macros MATCHES "__ARM_ARCH_7M__")
    set(triple thumbv7m-none-eabi)
  elseif(macros MATCHES "__ARM_ARCH_7EM__")
    set(triple thumbv7em-none-eabi)
    set(fpu cortex-m4)
  elseif(macros MATCHES "__ARM_ARCH_8M_BASE__")
    set(triple thumbv8m.base-none-eabi)
  elseif(macros MATCHES "__ARM_ARCH_8M_MAIN__")
    set(triple thumbv8m.main-none-eabi)
    set(fpu cortex-m33)
  elseif(macros MATCHES "__riscv_xlen 32" AND macros MATCHES "__riscv_float_abi_single")
    set(triple riscv32imafc-unknown-none-elf)
  elseif(macros MATCHES "__riscv_xlen 32" AND macros MATCHES "__riscv_compressed")
    set(triple riscv32imc-unknown-none-elf)
  else()
    message(FATAL_ERROR "conekit cannot tell the processor of ${target}. Set its -mcpu and -mfloat-abi flags "
                        "before conekit_link, or give RUST_TARGET, such as thumbv7em-none-eabihf.")
  endif()
  if(macros MATCHES "__ARM_PCS_VFP")
    string(APPEND triple hf)
  elseif(macros MATCHES "__ARM_FP ")
    # Under -mfloat-abi=softfp there is an FPU, though arguments are passed as if there were none.
    set(cpu ${fpu} PARENT_SCOPE)
  endif()
  set(triple ${triple} PARENT_SCOPE)
endfunction()

function(conekit_link target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MODEL;RUST_TARGET" "ONLY")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: conekit_link(<target> [MODEL <file>] [ONLY <part>...] [RUST_TARGET <triple>])")
  endif()
  find_program(CONEKIT_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
  if(NOT CONEKIT_CARGO)
    message(FATAL_ERROR "conekit is built by cargo, which is missing; install Rust from https://rustup.rs")
  endif()
  set(source ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(own ${CMAKE_CURRENT_BINARY_DIR}/${target}-conekit)
  set(cache ${own}/cargo)
  if(CONEKIT_CACHE)
    set(cache ${CONEKIT_CACHE})
  endif()

  set(triple "${arg_RUST_TARGET}")
  set(cpu "")
  if(NOT triple AND CMAKE_CROSSCOMPILING)
    _conekit_processor(${target})
  endif()
  set(environment "")
  if(cpu)
    list(APPEND environment RUSTFLAGS=-Ctarget-cpu=${cpu})
  endif()
  if(NOT triple)
    set(build ${CONEKIT_CARGO} build)
  elseif(CMAKE_HOST_UNIX)
    # This script can also build Rust's own library, for a target that is not installed.
    get_filename_component(tools ${CONEKIT_CARGO} DIRECTORY)
    list(APPEND environment "PATH=${tools}:$ENV{PATH}")
    set(build bash ${source}/../../core/firmware/scripts/cross ${triple} build)
  else()
    set(build ${CONEKIT_CARGO} build --target ${triple})
  endif()

  set(features default)
  if(arg_ONLY)
    set(features ${arg_ONLY})
  endif()
  if(arg_MODEL)
    get_filename_component(model ${arg_MODEL} ABSOLUTE)
    list(APPEND environment "CONEKIT_MODEL=${model}")
    list(APPEND features built-in)
    target_compile_definitions(${target} PUBLIC CONEKIT_BUILT_IN_MODEL)
  endif()
  list(JOIN features , features)

  if(triple MATCHES "-none")
    set(profile release)
    set(name libconekit.a)
    # The first drops the functions that are never called. The second stills a warning about newlib's objects.
    set(system -Wl,--gc-sections -Wl,-z,noexecstack)
  else()
    set(profile fast)
    set(name ${CMAKE_STATIC_LIBRARY_PREFIX}conekit${CMAKE_STATIC_LIBRARY_SUFFIX})
    if(WIN32)
      set(system ntdll userenv ws2_32)
    else()
      set(system pthread m ${CMAKE_DL_LIBS})
    endif()
  endif()

  # Cargo knows what is out of date, so it is asked at every build.
  add_custom_target(${target}-conekit-build
    COMMAND ${CMAKE_COMMAND} -E env ${environment} ${build} --locked --profile ${profile}
            --manifest-path ${source}/Cargo.toml --target-dir ${cache} --no-default-features --features ${features}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${own}
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${cache}/${triple}/${profile}/${name} ${own}/${name}
    BYPRODUCTS ${own}/${name}
    VERBATIM)
  add_dependencies(${target} ${target}-conekit-build)
  target_include_directories(${target} PUBLIC ${source}/include)
  # Setting the property suits a target whichever form of target_link_libraries it uses.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${own}/${name} ${system})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${own}/${name} ${system})
endfunction()
