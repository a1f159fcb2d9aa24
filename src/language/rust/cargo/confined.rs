//! Builds a package in the sandbox: offline, from a copy that is all that the build can read.
//!
//! Missing crates are downloaded first. That runs no code of theirs or of the package's, and asks
//! only the user's default registry.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::home::Home;
use super::metadata::{Dependency, Metadata, Package};
use super::stub::Stub;
use super::{Binary, LOCK, MANIFEST, blame};
use crate::files::paths::{self, Real, file_name, parent};
use crate::language::support::{NotReady, Source, Step, Workbench, copy_file};
use crate::model::input::Input;

impl Binary {
    pub(super) fn build_copy(
        &self,
        source: &Source,
        bench: &mut dyn Workbench,
    ) -> Result<Vec<Input>, NotReady> {
        let scratch = bench.scratch().to_path_buf();
        let workspace = scratch.join("sources");
        let copy_of = |path: &Path| workspace.join(paths::relative(path, &self.workspace));
        let is_source = |file: &PathBuf| {
            !file.is_symlink()
                && (paths::extension(file) == "rs" || matches!(&*file_name(file), MANIFEST | LOCK))
        };
        let (files, of_others): (Vec<PathBuf>, Vec<PathBuf>) =
            paths::files_below(&self.workspace, |inner| !paths::is_tool_folder(inner))
                .filter(is_source)
                .partition(|file| file == source.entry() || !bench.is_off_limits(file));
        files.iter().try_for_each(|file| copy_file(file, &copy_of(file)))?;
        // Cargo refuses a workspace in which a member has no target, so other solutions stay, empty.
        for file in of_others.iter().filter(|file| paths::extension(file) == "rs") {
            std::fs::create_dir_all(parent(&copy_of(file)))?;
            std::fs::write(copy_of(file), "")?;
        }

        let home = Home::prepare(bench)?;
        let step = |target: &Path| self.step(&copy_of(&self.folder), target, Some(&home));
        let target = scratch.join("target");
        // Cargo notes here what it has asked rustc, which spares the next command that.
        std::fs::create_dir(&target)?;
        let local = self.local_packages(&scratch);
        self.get_crates(&local, &step(&target), &home, bench)?;
        let has_borrowed = self.borrow_crates(&local, &workspace, &target, Some(&home), bench);
        let mut built = self.run_cargo(step(&target), &target, &["--offline"], bench);
        // A macro may look for files in the folder where it was built, which is gone.
        if has_borrowed && built.is_err() {
            let target = scratch.join("plain-target");
            built = self.run_cargo(step(&target), &target, &["--offline"], bench);
        }
        built?;
        let folders = files.iter().map(|file| Input::Listing(parent(file).into()));
        Ok(folders.chain(files.iter().cloned().map(Input::File)).collect())
    }

    /// The workspace's members, and the other packages in its folder that they depend on.
    fn local_packages(&self, elsewhere: &Path) -> Vec<Package> {
        let mut local = self.members.clone();
        let mut open = Vec::from_iter(local.iter().flat_map(|it| it.dependencies.clone()));
        let mut seen = BTreeSet::from_iter(local.iter().map(|it| it.folder().to_path_buf()));
        while let Some(needed) = open.pop() {
            let Some(folder) = needed.path else { continue };
            if self.holds(&folder)
                && seen.insert(folder.clone())
                && let Ok(found) = Metadata::of_workspace(&folder, &self.cargo, elsewhere)
                && let Some(package) = found.packages.into_iter().find(|it| it.folder() == folder)
            {
                open.extend_from_slice(&package.dependencies);
                local.push(package);
            }
        }
        local
    }

    fn holds(&self, folder: &Path) -> bool {
        let (Ok(folder), Ok(workspace)) = (folder.real(), self.workspace.real()) else {
            return false;
        };
        folder.starts_with(workspace)
    }

    /// Leaves the copy with a lock file, and with every crate at hand that its build needs.
    fn get_crates(
        &self,
        local: &[Package],
        cargo: &Step,
        home: &Home,
        bench: &mut dyn Workbench,
    ) -> Result<(), NotReady> {
        let is_outside = |needed: &&Dependency| match &needed.path {
            Some(folder) => folder.exists() && !self.holds(folder),
            None => true,
        };
        let outside =
            Vec::from_iter(local.iter().flat_map(|it| &it.dependencies).filter(is_outside));
        let check = cargo.clone().with(["tree", "--offline", "--quiet", "--edges=no-dev"]);
        if outside.is_empty() || bench.run_unobserved(check.clone())?.is_success() {
            return Ok(());
        }
        if let Some(foreign) = outside.iter().find(|it| !it.is_of_default_registry()) {
            return Err(NotReady::Judge(format!(
                "--sandbox has only the crates of the default registry and of the workspace, and `{}` is neither; copy it into the workspace's folder, and name it by `path`",
                foreign.name
            )));
        }
        tracing::debug!("downloading the crates of {}", self.name);
        let package = bench.scratch().join("download");
        Stub::new(&all_crates(local), &self.workspace, &Default::default()).write(&package)?;
        let mut fetch = Step::new(&self.cargo, &package);
        fetch.env.push(("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS".into(), "fallback".into()));
        let fetch = fetch.with(["fetch", "--quiet", "--config=net.retry=1"]);
        bench.run_unconfined(fetch)?.succeeded().map_err(blame::of_download)?;
        // The folder of downloads may be new.
        home.allow(bench);
        bench.run_unobserved(check)?.succeeded().map(drop)
    }
}

/// With every feature that one of the packages' own can turn on, since Cargo resolves them all.
fn all_crates(local: &[Package]) -> BTreeSet<Dependency> {
    let mut crates = BTreeSet::new();
    for package in local {
        for needed in package.dependencies.iter().filter(|it| it.is_of_default_registry()) {
            let mut needed = needed.clone();
            let own_name = needed.rename.as_ref().unwrap_or(&needed.name);
            let switches = package.features.values().flatten().filter_map(|it| it.split_once('/'));
            let of_this = switches.filter(|(name, _)| name.trim_end_matches('?') == own_name);
            needed.features.extend(of_this.map(|(_, feature)| feature.to_owned()));
            crates.insert(needed);
        }
    }
    crates
}
