fn main() {
    // If the pipes fail, the manager has gone and there is nobody to tell.
    let _ = inarow_cli::gomocup::run(std::io::stdin().lock(), std::io::stdout().lock());
}
