fn main() -> std::process::ExitCode {
    rulelab::main()
}
