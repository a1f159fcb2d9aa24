//! Java: its row, and the build of a program or a bare function. `javac` gets copies of the
//! sources, under the names that it wants. The compile server is a shortcut, whose failure is never
//! reported: the plain command runs after it.

pub(super) mod harness;
mod source;

use std::ffi::OsString;
use std::path::Path;

use super::mentions::{Imports, Names};
use super::support::{BINARY, Built, NotReady, Source, Step, Support, Workbench, inputs_of_copies};
use super::tokens::{own_code, tokens};
use super::{Driver, Language, PLAIN, uncaught};
use crate::files::paths::Real;
use crate::files::paths::parent;

const RUN: &str = "java -XX:+UseSerialGC -XX:-UsePerfData -Xss{stack_kib}k -Xmx{memory_mib}m \
    -Djava.io.tmpdir=. -Dfile.encoding=UTF-8 -DONLINE_JUDGE=true -cp {binary} {main_class}";

pub const LANGUAGES: &[Language] = &[Language {
    names: &["Java"],
    extensions: &["java"],
    build: Some(
        "javac -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -d {binary} {source}",
    ),
    run: RUN,
    driver: Driver::Built(RUN),
    scripts: harness::SOURCES,
    debug_flags: &["-g"],
    package: "default-jdk",
    version: &["-J-XX:-UsePerfData", "-J-XX:TieredStopAtLevel=1", "-version"],
    variables: &["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS"],
    imports: Imports {
        names: Names::AsClasses,
        root: |entry| Some(source::Source::read(entry).ok()?.root),
        ..Imports::PATHS
    },
    builds_all_files: true,
    uncaught: Some(uncaught::java),
    support: &Java,
    ..PLAIN
}];

/// The packages that LeetCode imports.
const SITE_PACKAGES: &[&str] = &[
    "java.io",
    "java.math",
    "java.util",
    "java.util.concurrent",
    "java.util.concurrent.atomic",
    "java.util.function",
    "java.util.regex",
    "java.util.stream",
];

#[derive(Debug)]
struct Java;

impl Support for Java {
    fn shared_line(&self, source: &Source) -> Option<String> {
        harness::shared_line(source, RUN)
    }

    /// `javac` sees only copies of the source's files, so it can read nothing else.
    fn build(&self, source: &Source, bench: &mut dyn Workbench) -> Result<Built, NotReady> {
        let (classes, copies) = (bench.out().join(BINARY), bench.scratch().join("sources"));
        let (mut text, mut imports) = (source.text()?, harness::Imports::default());
        if source.is_call {
            (text, imports) = with_site_imports(&own_code(&text));
        }
        let java = source::Source::new(source.entry(), &text);
        let entry = java.lay_out(&source.files, &copies, source.has_own_line)?;
        std::fs::create_dir_all(&classes)?;
        let mut places = vec![copies.clone()];
        let mut harness = None;
        if source.is_call {
            let compiled = harness::compiled(bench, None)?;
            places.push(compiled.clone());
            harness = Some(compiled);
        }
        let class_path = harness::class_path(&places)?;
        let mut step = bench.build_line(std::slice::from_ref(&entry));
        step.env.push(("CLASSPATH".into(), class_path.clone()));
        if !source.has_own_line {
            if source.is_call {
                step = step.with(["-parameters"]);
            }
            step.folder = copies;
        }
        if source.has_own_line || !builds_in_server(bench, &step, class_path) {
            let compiled = bench.run(step)?.succeeded();
            compiled.map_err(|why| imports.hide(why.naming(source.entry(), &entry)))?;
        }
        let mut main_class = java.main_class;
        if let Some(harness) = harness {
            harness::add(&harness, &classes, [source.entry(), &entry])?;
            main_class = harness::MAIN_CLASS.into();
        }
        let values = vec![("{main_class}".into(), main_class)];
        Ok(Built { inputs: inputs_of_copies(source), values, ..Built::default() })
    }
}

/// Only a `javac` that lies in its JDK is known to be the compiler that the `java` beside it has.
fn builds_in_server(bench: &mut dyn Workbench, javac: &Step, class_path: OsString) -> bool {
    let Ok(real) = Path::new(&javac.words[0]).real() else { return false };
    let java = real.with_file_name("java").with_extension(std::env::consts::EXE_EXTENSION);
    let (mut server, mut arguments) = (Step::new(java, bench.scripts()), Vec::new());
    for word in &javac.words[1..] {
        match word.to_str().and_then(|word| word.strip_prefix("-J")) {
            Some(option) => server.words.push(option.into()),
            None => arguments.push(word.clone()),
        }
    }
    // `javac` does not read this variable.
    server.env.push(("JDK_JAVA_OPTIONS".into(), OsString::new()));
    arguments.extend(["-cp".into(), class_path]);
    // These options could name another class path, a processor, or a file in the working folder.
    std::env::var_os("JDK_JAVAC_OPTIONS").is_none()
        && parent(parent(&real)).join("lib/modules").is_file()
        && bench.build_in_server(server.with([harness::COMPILE_SERVER]), &arguments)
}

fn with_site_imports(text: &str) -> (String, harness::Imports) {
    let tokens = tokens(text);
    // Only where they are used, since a build line of the user's may set a class path without them.
    let ours = [
        ("ListNode", "katajudge.nodes"),
        ("TreeNode", "katajudge.nodes"),
        ("Node", "katajudge.nodes"),
        ("NestedInteger", "katajudge.nodes"),
        ("Pair", "katajudge.pair"),
    ];
    let used =
        ours.into_iter().filter(|(class, _)| tokens.contains(class)).map(|(_, package)| package);
    let imports = harness::Imports::of(SITE_PACKAGES.iter().copied().chain(used));
    let first = match tokens[..] {
        ["package", ..] => tokens.iter().skip_while(|token| **token != ";").nth(1),
        _ => tokens.first(),
    };
    (imports.insert(text, first.copied()), imports)
}
