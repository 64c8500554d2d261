//! The `conekit` command. Its code is in the library, so that the Python package can run it too.

fn main() -> std::process::ExitCode {
    conekit::cli::run(std::env::args_os()).into()
}
