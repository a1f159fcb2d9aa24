fn main() -> std::process::ExitCode {
    katajudge::main()
}
