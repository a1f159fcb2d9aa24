//! Go.

mod call;
mod outline;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::mentions::Imports;
use super::support::{Built, NotReady, Source, Step, Support, Workbench};
use super::{Harness, Language, PLAIN, uncaught};
use crate::files::encoding::read_clean;
use crate::files::paths::{self, Real, file_name, parent};
use crate::model::fingerprint::Input;

const MODULE_FILES: [&str; 3] = ["go.mod", "go.sum", "go.work"];
const OF_NAMED_FILES: &str = "command-line-arguments";
/// The standard packages that solutions use most.
const USUAL_PACKAGES: &str = "bufio bytes container/heap container/list errors fmt io math \
    math/big math/bits math/rand os regexp sort strconv strings time unicode";

pub const LANGUAGES: &[Language] = &[Language {
    names: "Go golang",
    extensions: "go",
    build: Some("go build -o {binary} {source}"),
    harness: Harness::Built("{binary}"),
    scripts: call::SCRIPTS,
    package: "golang-go",
    locate: &["env", "GOROOT"],
    version: "version",
    variables: &["GOFLAGS", "CGO_ENABLED", "GO111MODULE", "GOPATH", "GOWORK", "GOEXPERIMENT"],
    imports: Imports::NAMES,
    companions: "mod sum",
    builds_all_files: true,
    lists_inputs: true,
    uncaught: Some(uncaught::go),
    support: &Go,
    ..PLAIN
}];

#[derive(Debug)]
struct Go;

impl Support for Go {
    fn is_program(&self, text: &str) -> bool {
        outline::Code::new(text).main().is_some()
    }

    /// The rest of the package of a `main.go`.
    fn counterparts(&self, source: &Source) -> Vec<PathBuf> {
        let is_main = file_name(source.entry()) == "main.go" && !source.is_call;
        if !is_main || !source.is_single_file || source.has_own_line {
            return Vec::new();
        }
        let is_helper = |file: &PathBuf| {
            paths::extension(file) == "go"
                && !file_name(file).ends_with("_test.go")
                && read_clean(file).is_ok_and(|it| !self.is_program(&String::from_utf8_lossy(&it)))
        };
        paths::entries(parent(source.entry())).into_iter().filter(is_helper).collect()
    }

    fn build(&self, source: &Source, bench: &mut dyn Workbench) -> Result<Built, NotReady> {
        if source.is_confined {
            allow_module(source, bench);
        }
        if source.is_call {
            return call::build(source, bench);
        }
        let step = bench.build_line(&source.units);
        bench.run(step.clone())?.succeeded()?;
        let inputs = inputs(source, source.units.iter().map(Into::into).collect(), &step, bench)?;
        Ok(Built { inputs, ..Built::default() })
    }

    fn inputs_of_failure(&self, source: &Source, bench: &mut dyn Workbench) -> Option<Vec<Input>> {
        let (step, units) = (bench.build_line(&[]), source.units.iter().map(Into::into));
        inputs(source, units.collect(), &step, bench).ok()?
    }
}

/// The module around a source, and those of its packages that are imported.
fn allow_module(source: &Source, bench: &mut dyn Workbench) {
    let Some(top) = source.entry().ancestors().find(|folder| folder.join("go.mod").is_file())
    else {
        return;
    };
    let is_plain = |file: &PathBuf| {
        file.real().is_ok_and(|real| top.real().is_ok_and(|top| real.starts_with(top)))
    };
    MODULE_FILES
        .iter()
        .map(|name| top.join(name))
        .filter(|file| !file.is_symlink())
        .for_each(|file| bench.allow(&file));
    let manifest = std::fs::read_to_string(top.join("go.mod")).unwrap_or_default();
    let Some(module) = manifest.lines().find_map(|line| line.trim().strip_prefix("module ")) else {
        return;
    };
    let (mut open, mut seen) = (source.units.clone(), BTreeSet::new());
    while let Some(file) = open.pop() {
        let text = std::fs::read_to_string(file).unwrap_or_default();
        let packages = text.split('"').filter_map(|path| path.strip_prefix(module.trim()));
        for folder in packages
            .map(|inner| top.join(inner.trim_start_matches('/')))
            .filter(|folder| seen.insert(folder.clone()))
        {
            let mut files = paths::entries(&folder);
            files.retain(|file| {
                paths::extension(file) == "go"
                    && !file.is_symlink()
                    && is_plain(file)
                    && !bench.is_off_limits(file)
            });
            files.iter().for_each(|file| bench.allow(file));
            open.extend(files);
        }
    }
}

/// A package, as `go list -json` describes it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Package {
    dir: PathBuf,
    import_path: String,
    standard: bool,
    module: Option<Module>,
    go_files: Vec<PathBuf>,
    ignored_go_files: Vec<PathBuf>,
    s_files: Vec<PathBuf>,
    cgo_files: Vec<PathBuf>,
    embed_files: Vec<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Module {
    go_mod: PathBuf,
    /// Only a downloaded module has one, and it never changes.
    time: Option<String>,
}

/// `arguments` name the files that were built.
fn inputs(
    source: &Source,
    arguments: Vec<OsString>,
    build: &Step,
    bench: &mut dyn Workbench,
) -> Result<Option<Vec<Input>>, NotReady> {
    if source.has_own_line {
        return Ok(None);
    }
    // Asking takes nearly half as long as the build.
    let is_alone = !source.is_call
        && !bench.is_cold()
        && source.units.len() == 1
        && source.text().is_ok_and(|text| has_only_usual_imports(&text));
    let mut packages = if is_alone {
        vec![Package::of_file(source.entry())]
    } else {
        let list = Step { words: vec![build.words[0].clone()], ..build.clone() };
        let listed = bench.run(list.with(["list", "-deps", "-json"]).with(arguments))?;
        let packages = serde_json::Deserializer::from_slice(&listed.stdout).into_iter();
        match packages.collect::<Result<Vec<Package>, _>>() {
            Ok(packages) if listed.is_success() => packages,
            _ => return Ok(None),
        }
    };
    packages.retain(|package| {
        !package.standard && package.module.as_ref().is_none_or(|module| module.time.is_none())
    });
    // Go does not list the headers that C code includes.
    if packages.iter().any(|package| !package.cgo_files.is_empty()) {
        return Ok(None);
    }
    let own = bench.within_project(parent(source.entry()));
    let above = source
        .entry()
        .ancestors()
        .skip(1)
        .flat_map(|folder| MODULE_FILES.map(|name| folder.join(name)));
    let above = above.filter(|file| file.exists() || own.contains(&parent(file)));
    Ok(Some(above.map(Input::File).chain(packages.iter().flat_map(Package::inputs)).collect()))
}

/// False for any way of importing but the plain one that `gofmt` writes.
fn has_only_usual_imports(text: &str) -> bool {
    let is_usual = |path: &str| {
        let name = path.trim().strip_prefix('"').and_then(|path| path.strip_suffix('"'));
        name.is_some_and(|name| USUAL_PACKAGES.split(' ').any(|usual| usual == name))
    };
    text.split("import").skip(1).all(|rest| match rest.strip_prefix(" (") {
        Some(group) => group.split(')').next().unwrap_or_default().split_whitespace().all(is_usual),
        None => rest.lines().next().is_some_and(is_usual),
    })
}

impl Package {
    fn of_file(file: &Path) -> Self {
        let (dir, go_files) = (parent(file).into(), vec![file.into()]);
        Self { dir, go_files, import_path: OF_NAMED_FILES.into(), ..Self::default() }
    }

    fn inputs(&self) -> Vec<Input> {
        let lists = [&self.go_files, &self.ignored_go_files, &self.s_files, &self.embed_files];
        let manifest = self
            .module
            .iter()
            .map(|module| &module.go_mod)
            .filter(|file| file_name(file) == "go.mod");
        let files = lists
            .into_iter()
            .flatten()
            .chain(manifest)
            .map(|file| Input::File(self.dir.join(file)));
        // A new file joins a package, or matches a pattern of `//go:embed`.
        let embedded = self.embed_files.iter().flat_map(|file| file.ancestors().skip(1));
        let package = (self.import_path != OF_NAMED_FILES).then_some(Path::new(""));
        files
            .chain(
                embedded.chain(package).map(|inner| Input::Listing(paths::join(&self.dir, inner))),
            )
            .collect()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn go_is_asked_about_every_import_that_might_not_be_standard() {
        let table = [
            ("import \"fmt\"\n", true),
            ("import (\n\t\"bufio\"\n\t\"os\"\n)\n", true),
            ("import (\n\t\"fmt\"\n\t\"own/lib\"\n)\n", false),
            ("import (\n\t\"fmt\" // (a)\n\t\"own/lib\"\n)\n", false),
            ("import \"fmt\"; import `own/lib`\n", false),
            ("import _ \"embed\"\n", false),
            ("import \"C\"\n", false),
        ];
        for (text, is_usual) in table {
            assert_eq!(super::has_only_usual_imports(text), is_usual, "{text}");
        }
    }
}
