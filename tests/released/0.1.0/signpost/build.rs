fn main() {
    toolcharter::build();
}
