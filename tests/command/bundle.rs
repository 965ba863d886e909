//! What `bundle` refuses and advises. `tests/packages` installs and runs what it makes.

use crate::support::{Project, assert_holds};

fn with_a_crate(distribution: &str) -> Project {
    let project = Project::with_demo();
    let server = project.read("demo/spec/server.yaml");
    let stated = format!("distribution:\n  {distribution}");
    project.write("demo/spec/server.yaml", server.replace("distribution:", &stated));
    project
}

#[test]
fn what_cannot_be_packaged_is_refused_before_a_build() {
    let project = with_a_crate("");
    project.write("text", "#!/bin/sh\n");
    for (arguments, cause) in [
        ("--target wasm32-wasip1", "is none of them"),
        ("--target pdp11-unknown-linux-gnu", "`rustc --print target-list`"),
        ("--target s390x-unknown-linux-gnu.2.17", "`rustup target add s390x-unknown-linux-gnu`"),
        ("--prebuilt text", "text is no executable"),
        ("--prebuilt gone", "cannot read gone"),
        ("--format deb", "mcpb, npm, wheel, oci, archive"),
    ] {
        assert_holds(&project.expect(2, &format!("bundle demo/spec {arguments}")), &[cause]);
    }
    assert!(!project.path("demo/dist").exists() && !project.path("demo/target").exists());
}

#[test]
fn a_spec_without_a_crate_needs_a_version_and_no_handler() {
    let project = Project::with_spec();
    assert_holds(&project.expect(1, "bundle"), &["`list_notes` needs a handler"]);
    let tool = project.read(crate::support::TOOL_FILE);
    project.write(crate::support::TOOL_FILE, format!("{tool}command: {{ run: [ls] }}\n"));
    assert_holds(&project.expect(2, "bundle"), &["write `version: 0.1.0`"]);
    project.write("spec/server.yaml", project.read("spec/server.yaml") + "version: 1.0.0-x\n");
    assert_holds(&project.expect(2, "bundle --format wheel"), &["`1.0.0-x`", "-rc.N"]);
}

#[test]
fn a_package_that_the_spec_names_is_in_the_manual() {
    let project = Project::with_spec();
    let server = project.read("spec/server.yaml");
    let with = |names: &str| {
        let steps = "install: cargo install notes, update: cargo install --force notes";
        project.write("spec/server.yaml", server.replace(steps, names));
    };
    with("npm: '@a/notes', pypi: notes-mcp, image: ghcr.io/a/notes");
    project.expect(0, "generate");
    let commands = ["npx -y @a/notes", "uv tool upgrade notes-mcp", "docker pull ghcr.io/a/notes"];
    assert_holds(&project.read("generated/README.md"), &commands);
    for names in ["npm: 'a; rm b'", "npm: Notes", "pypi: ../a", "image: a.io/b:1", "image: notes"] {
        with(names);
        assert_holds(&project.expect(1, "lint"), &["cannot name that package"]);
    }
}

/// Any small executable does for these, since it is never run.
#[cfg(target_os = "linux")]
mod of_a_given_binary {
    use super::*;

    #[test]
    fn an_address_that_the_registry_would_refuse_is_pointed_out() {
        for (address, is_taken) in [
            ("github.com/a/b/releases/download/v{version}", true),
            ("gitlab.com/a/b/c/-/releases/v{version}/downloads", true),
            ("github.com/a/b/raw/main", false),
            ("example.com/mcp", false),
        ] {
            let project = with_a_crate(&format!("bundle_url: https://{address}/{{file}}"));
            let said = project.expect(0, "bundle demo/spec --prebuilt /bin/true");
            assert_eq!(!said.contains("the MCP registry will refuse"), is_taken, "{said}");
        }
    }

    #[test]
    fn a_server_without_stdio_is_listed_with_its_address() {
        let project = with_a_crate("image: ghcr.io/a/demo");
        let server = project.read("demo/spec/server.yaml");
        project.write("demo/spec/server.yaml", server + "transports: [http]\n");
        assert_holds(&project.expect(2, "bundle demo/spec"), &["add `stdio`"]);
        let said = project.expect(0, "bundle demo/spec --format npm,oci --prebuilt /bin/true");
        assert_holds(&said, &["write `npm: demo` under `distribution`"]);
        let listed = &project.json("demo/dist/server.json")["packages"];
        assert_eq!(listed[0]["packageArguments"][0]["value"], "--http");
        assert_eq!(listed[1]["identifier"], "ghcr.io/a/demo:0.1.0");
        assert_eq!(listed[1]["transport"]["type"], "streamable-http");
    }

    #[test]
    fn it_must_be_the_only_one_for_its_platform_and_the_right_program() {
        let project = with_a_crate("");
        let twice = project.expect(2, "bundle demo/spec --prebuilt /bin/true /bin/false");
        assert_holds(&twice, &["/bin/false is a second binary for linux-"]);
        let other = project.expect(2, "bundle --self --format npm --prebuilt /bin/true");
        assert_holds(&other, &["/bin/true is not toolcharter"]);
    }
}
