//! The `skillcue` program.

fn main() -> std::process::ExitCode {
    skillcue::run_cli()
}
