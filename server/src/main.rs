//! The `sapper-server` program.

fn main() -> std::process::ExitCode {
    sapper_server::cli::main()
}
