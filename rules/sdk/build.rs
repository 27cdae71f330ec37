fn main() {
    println!("cargo::metadata=src={}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::metadata=version={}", env!("CARGO_PKG_VERSION"));
}
