//! The client.

fn main() -> std::process::ExitCode {
    hexabang_client::client_main()
}
