# shellcheck shell=bash
# The steps that `run`, `enrol` and `listen` share. All but the last line of figures goes to standard error.
set -euo pipefail
firmware=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$firmware/target/run
target=${CONEKIT_TARGET:-thumbv7em-none-eabihf}

fail() {
    echo "$*" >&2
    exit 2
}

# Checks the tools, and empties the folder that holds a run's model, program and files.
begin() {
    command -v cargo >/dev/null || fail "error: cargo is missing; install Rust from https://rustup.rs"
    local emulator package
    case $target in
    thumbv7em-none-eabihf | thumbv6m-none-eabi) emulator=qemu-system-arm package=qemu-system-arm ;;
    riscv32imc-unknown-none-elf) emulator=qemu-system-riscv32 package=qemu-system-misc ;;
    *) fail "error: CONEKIT_TARGET may be thumbv7em-none-eabihf, thumbv6m-none-eabi or riscv32imc-unknown-none-elf" ;;
    esac
    command -v $emulator >/dev/null ||
        fail "error: $emulator is missing; run \`sudo apt-get install $package\` or \`brew install qemu\`"
    mkdir -p "$firmware/target"
    # Runs share that folder, so they take turns.
    exec 9>"$firmware/target/run.lock"
    if command -v flock >/dev/null; then flock 9; fi
    rm -rf "$work"
    mkdir "$work"
}

# usage: workspace PACKAGE PROGRAM [ARGUMENTS...]
workspace() {
    cargo run --quiet --release --manifest-path "$firmware/../../Cargo.toml" -p "$1" --bin "$2" -- "${@:3}"
}

host() { workspace conekit-firmware-host firmware-host "$@"; }

# Writes the demo's synthetic sets to $work/train and $work/test.
save_demo() { workspace conekit conekit demo --save "$work" >/dev/null; }

# Trains a 16 KiB model that fits the RAM, unless the options set other limits, as $work/model.cone.
# usage: fit TRAIN [TRAIN OPTIONS...]
fit() {
    local train=$1 scratch
    shift
    [[ " $* " == *" --max-size"[\ =]* ]] || set -- "$@" --max-size 16KiB
    train() { workspace conekit conekit train "$train" -o "$work/model.cone" "$@" >&2; }
    if [[ " $* " == *" --max-scratch"[\ =]* ]]; then
        train "$@"
    else
        scratch=$(host scratch "$work")
        train "$@" --max-scratch "$scratch"
        # Long frames leave less room, and only a model knows their length.
        [[ $(host scratch "$work") == "$scratch" ]] || train "$@" --max-scratch "$(host scratch "$work")"
    fi
}

# Fits a model, and builds it into a program.
# usage: build PROGRAM TRAIN [TRAIN OPTIONS...]
build() {
    local program=$1
    fit "${@:2}"
    (cd "$firmware" && CONEKIT_MODEL=$work/model.cone \
        scripts/cross "$target" build --quiet --release --no-default-features --target-dir target --bin "$program" >&2)
    cp "$firmware/target/$target/release/$program" "$work/firmware.elf"
}
