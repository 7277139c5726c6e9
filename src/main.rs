//! The `tension` binary.

fn main() -> std::process::ExitCode {
    tension::run(std::env::args_os())
}
