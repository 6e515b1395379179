//! Debian's packages: unpacked in the cache, or installed.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::sync::Once;

use anyhow::{Context, Result, bail};

use crate::shell::{Run, cache, cached, command, files_under};

/// The folder that stands for `/`. It also holds what the packages need and this machine lacks.
/// Unpacking needs no root, and sets up no system service.
pub fn unpacked(packages: &[&str]) -> Result<PathBuf> {
    let names = packages.join(" ");
    cached(&format!("debian-{}", packages[0]), |folder| {
        which::which("apt-get").with_context(|| format!("only apt-get can fetch {names}"))?;
        eprintln!("xtask: unpacking Debian's {names} into {}", cache().display());
        update_if_root()?;
        let hint = || format!("cannot fetch {names}; `sudo apt-get update` may help");
        let mut plan = command("apt-get");
        plan.args(["install", "--simulate", "--reinstall", "--no-install-recommends"]);
        let plan = plan.args(packages).read().with_context(hint)?;
        let needed = plan.lines().filter_map(|line| line.strip_prefix("Inst ")?.split(' ').next());
        let mut download = command("apt-get");
        download.args(["download", "-qq"]).args(needed).current_dir(folder);
        download.run().with_context(hint)?;
        for package in files_under(folder, "deb")? {
            command("dpkg-deb").arg("--extract").arg(&package).arg(folder).run()?;
            fs::remove_file(package)?;
        }
        Ok(())
    })
}

/// Sees that each of `programs` is on `path`. They come from `packages`.
pub fn require(programs: &[&str], path: impl AsRef<OsStr>, packages: &[&str]) -> Result<()> {
    let missing = || programs.iter().find(|name| which::which_in(name, Some(&path), "/").is_err());
    if missing().is_some() {
        install_if_root(packages)?;
    }
    if let Some(program) = missing() {
        bail!("this needs Linux and `{program}`: `sudo apt-get install {}`", packages.join(" "));
    }
    Ok(())
}

/// Installs them where that needs no password. Callers check the result, and say what to do.
pub fn install_if_root(packages: &[&str]) -> Result<()> {
    if !update_if_root()? {
        return Ok(());
    }
    eprintln!("xtask: installing Debian's {}", packages.join(" "));
    let mut install = command("apt-get");
    // A machine that has just started is often installing its own updates.
    install.args(["install", "-o", "DPkg::Lock::Timeout=300"]);
    install.args(["-qq", "--yes", "--no-install-recommends"]).args(packages);
    // Our own standard output is the benchmark's tables.
    install.stdout(std::io::stderr());
    install.env("DEBIAN_FRONTEND", "noninteractive").run().unwrap_or_else(warn);
    Ok(())
}

/// Returns whether this is root, on a machine with apt.
fn update_if_root() -> Result<bool> {
    static UPDATE: Once = Once::new();
    let can = which::which("apt-get").is_ok() && command("id").arg("-u").read()?.trim() == "0";
    if can {
        // One broken source fails it, while the others may have all that is needed.
        UPDATE.call_once(|| command("apt-get").args(["update", "-qq"]).run().unwrap_or_else(warn));
    }
    Ok(can)
}

fn warn(error: anyhow::Error) {
    eprintln!("xtask: {error:#}");
}
