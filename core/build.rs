//! Sets `soft_float` for microcontrollers with no FPU. Stable Rust has no `cfg` that tells on RISC-V.

fn main() {
    let target = std::env::var("TARGET").unwrap_or_default();
    let extensions = target.strip_prefix("riscv32").and_then(|rest| rest.split('-').next());
    println!("cargo::rustc-check-cfg=cfg(soft_float)");
    if target.ends_with("-none-eabi") || extensions.is_some_and(|letters| !letters.contains(['f', 'g'])) {
        println!("cargo::rustc-cfg=soft_float");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
