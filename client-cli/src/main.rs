//! The `sapper` program.

fn main() -> std::process::ExitCode {
    sapper_cli::main()
}
