fn main() {
    toolcharter::Build::new().without_mirror().run();
}
