//! An executable, and what its own header says about where it runs.

use crate::cli::files::failure;
use object::elf::VER_FLG_WEAK;
use object::read::elf::{ElfFile64, ProgramHeader};
use object::{Architecture, File, Object, ObjectKind};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

impl System {
    /// Its name in Node.js, which MCPB and npm both use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::MacOs => "darwin",
            Self::Windows => "win32",
        }
    }

    pub fn program(self, name: &str) -> String {
        if self == Self::Windows { format!("{name}.exe") } else { name.into() }
    }
}

/// The processors that npm packages, wheels and images are made for.
#[derive(Clone, Copy, PartialEq)]
pub enum Processor {
    X64,
    Arm64,
}

pub struct Executable {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub system: System,
    /// As a target triple spells it.
    pub processor_name: String,
    /// What a Linux binary loads. A static one has no loader.
    pub links: Links,
    /// The oldest macOS that it runs on, where it says.
    pub oldest_macos: Option<(u32, u32)>,
}

#[derive(Default)]
pub struct Links {
    pub loader: Option<String>,
    pub libraries: Vec<String>,
    /// It needs glibc 2.N.
    pub glibc: Option<u32>,
}

impl Executable {
    /// `processor` is the target triple's name for it, which can say more than the header.
    pub fn read(path: &Path, processor: Option<&str>) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|error| failure("read", path, error))?;
        let unfit = |reason: &dyn std::fmt::Display| {
            format!("{} is no executable for Linux, macOS or Windows: {reason}", path.display())
        };
        let file = File::parse(&*bytes).map_err(|error| unfit(&error))?;
        if !matches!(file.kind(), ObjectKind::Executable | ObjectKind::Dynamic) {
            return Err(unfit(&"it is not linked"));
        }
        let (mut links, mut oldest_macos) = (Links::default(), None);
        let system = match &file {
            File::Elf64(elf) => {
                links = Links::of(elf).map_err(|error| unfit(&error))?;
                System::Linux
            }
            File::Elf32(_) => System::Linux,
            File::MachO64(mach) => {
                let stated = mach.build_version().map_err(|error| unfit(&error))?;
                let version = stated.map(|(command, _)| command.minos.get(mach.endian()).0);
                oldest_macos = version.map(|version| (version >> 16, version >> 8 & 0xff));
                System::MacOs
            }
            File::Pe32(_) | File::Pe64(_) => System::Windows,
            _ => return Err(unfit(&"it is of another format")),
        };
        let processor_name = processor.map_or_else(|| name_of(file.architecture()), str::to_owned);
        Ok(Self { path: path.into(), bytes, system, processor_name, links, oldest_macos })
    }

    /// Its platform, in the name of a file.
    pub fn label(&self) -> String {
        format!("{}-{}", self.system.name(), self.processor_name)
    }

    pub fn holds(&self, text: &str) -> bool {
        self.bytes.windows(text.len()).any(|window| window == text.as_bytes())
    }

    pub fn processor(&self) -> Result<Processor, String> {
        match &*self.processor_name {
            "x86_64" => Ok(Processor::X64),
            "aarch64" => Ok(Processor::Arm64),
            other => Err(format!(
                "`npm`, `wheel` and `oci` are made for x86_64 and aarch64; \
                 for {other}, choose `--format mcpb,archive`"
            )),
        }
    }
}

fn name_of(architecture: Architecture) -> String {
    match architecture {
        Architecture::I386 => "x86".into(),
        other => format!("{other:?}").to_lowercase(),
    }
}

impl Links {
    fn of(elf: &ElfFile64) -> object::Result<Self> {
        let (endian, data, sections) = (elf.endian(), elf.data(), elf.elf_section_table());
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut links = Self::default();
        for segment in elf.elf_program_headers() {
            links.loader = links.loader.or(segment.interpreter(endian, data)?.map(text));
        }
        for library in elf.import_libraries()? {
            links.libraries.push(text(library?.name()));
        }
        let Some((needs, names)) = sections.gnu_verneed(endian, data)? else { return Ok(links) };
        let names = sections.strings(endian, data, names)?;
        for need in needs {
            for version in need?.1 {
                let version = version?;
                if !version.vna_flags.get(endian).contains(VER_FLG_WEAK) {
                    links.glibc = links.glibc.max(glibc_minor(&text(version.name(endian, names)?)));
                }
            }
        }
        Ok(links)
    }
}

fn glibc_minor(version: &str) -> Option<u32> {
    version.strip_prefix("GLIBC_2.")?.split('.').next()?.parse().ok()
}
