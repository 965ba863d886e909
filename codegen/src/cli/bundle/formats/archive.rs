//! An archive to download: one folder with the executable, its manual and its licences.

use super::{Format, Made, Package};
use crate::cli::bundle::executable::{Executable, System};
use crate::cli::bundle::pack::{self, Entry};
use crate::cli::bundle::product::Product;

pub fn make(product: &Product, executable: &Executable) -> Made<Package> {
    let folder = format!("{}-{}-{}", product.name, product.version, executable.label());
    let mut entries = product.program(executable, &folder, &product.command);
    entries.push(Entry::text(format!("{folder}/README.md"), &product.readme));
    entries.extend(product.licenses(&folder));
    let (ending, bytes) = match executable.system {
        System::Windows => ("zip", pack::zip(&entries)?),
        System::Linux | System::MacOs => ("tar.gz", pack::gzip(&pack::tar(&entries)?)?),
    };
    Ok(Package::new(Format::Archive, format!("{folder}.{ending}"), bytes))
}
