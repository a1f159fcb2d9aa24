//! Builds a bare C or C++ function, for `CFamily::build`. Every solution gets the same wrapper,
//! which is LeetCode's: the standard library, in C++ `using namespace std`, and the user's text at
//! global scope. A line for each callable function follows it.
//!
//! The text must not move into a namespace. There its functions would hide the library's instead
//! of overloading them, and the solution would behave differently from how it does on its site.

use std::fs;
use std::path::{Path, PathBuf};

use super::attempts::{CALLS, without_refused};
use super::outline::{Declaration, Survey, survey};
use super::preprocessed::Preprocessed;
use super::{
    STACK_FLAGS, compile, conventions, inputs, newest_standard, precompiled, with_large_heap,
};
use crate::files::paths::parent;
use crate::language::nodes::{NODE, NODE_LINKS};
use crate::language::outline::{Function, Outline};
use crate::language::source_text;
use crate::language::support::{BINARY, Built, NotReady, Source, Step, Workbench};
use crate::language::tokens::{own_code, tokens};

pub const SCRIPTS: &[(&str, &str)] = &[
    ("call.hpp", include_str!("harness/call.hpp")),
    ("convert.hpp", include_str!("harness/convert.hpp")),
    ("exchange.cpp", include_str!("harness/exchange.cpp")),
    ("exchange.hpp", include_str!("harness/exchange.hpp")),
    ("fallback/bits/stdc++.h", include_str!("fallback/stdc++.h")),
    ("graph.hpp", include_str!("harness/graph.hpp")),
    ("nodes.hpp", include_str!("harness/nodes.hpp")),
    ("runtime.c", include_str!("harness/runtime.c")),
    ("runtime.h", include_str!("harness/runtime.h")),
    ("site.h", include_str!("harness/site.h")),
    ("site.hpp", include_str!("harness/site.hpp")),
];

const CLASSES: [&str; 4] = ["ListNode", "TreeNode", NODE, NESTED];
const NESTED: &str = "NestedInteger";
/// What only C has to be given.
const NAMES_OF_C: [&str; 2] = ["bool", "UT_hash_handle"];

/// A part of the harness that is the same for every solution.
struct Part {
    script: &'static str,
    flags: &'static [&'static str],
}

/// The standard headers of C++17 are a good deal shorter than later ones.
const EXCHANGE: Part = Part { script: "exchange.cpp", flags: &["-std=gnu++17", "-c", "-x", "c++"] };
const RUNTIME: Part = Part { script: "runtime.c", flags: &["-c", "-x", "c"] };
const OBJECT: &str = "harness.o";

struct Unit<'u> {
    source: &'u Source,
    /// The user's text, after a `#line` that names its file.
    text: String,
    file: PathBuf,
    survey: Survey,
    /// The names that a site provides, and that the source or its headers use.
    used: Vec<&'static str>,
}

pub fn build(source: &Source, bench: &mut dyn Workbench) -> Result<Built, NotReady> {
    let name = precompiled::literal(source.entry());
    let text = format!("#line 1 {name}\n{}\n", own_code(&source.text()?));
    let is_c = source.language.name() == "C";
    let mut unit = Unit {
        source,
        text,
        file: bench.scratch().join(if is_c {
            "katajudge-solution.c"
        } else {
            "katajudge-solution.cpp"
        }),
        survey: Survey::default(),
        used: Vec::new(),
    };
    let seen = unit.preprocess(bench)?;
    unit.survey = survey(&seen.text, &|token| seen.is_own(token));
    let tokens = tokens(&seen.text);
    unit.used = CLASSES.into_iter().filter(|name| tokens.contains(name)).collect();

    let (built, functions) = if is_c {
        unit.used
            .extend(NAMES_OF_C.into_iter().filter(|name| *name == "bool" || tokens.contains(name)));
        unit.compile_c(&tokens, bench)?
    } else {
        let declarations = unit.survey.declarations.iter();
        (unit.compile_cpp(bench)?, declarations.map(|it| it.function.clone()).collect())
    };
    Ok(Built { outline: Some(Outline { functions, ..Outline::default() }), ..built })
}

impl Unit<'_> {
    /// The build line for these files, which finds headers as it would from the user's.
    fn step(&self, units: &[PathBuf], bench: &mut dyn Workbench) -> Result<Step, NotReady> {
        let line = bench.build_line(units);
        let step = newest_standard(self.source, &line, bench)?.unwrap_or(line);
        Ok(step.with([Path::new("-iquote"), parent(self.source.entry())]))
    }

    /// Where that fails, the build will say why.
    fn preprocess(&self, bench: &mut dyn Workbench) -> Result<Preprocessed, NotReady> {
        source_text::write(&self.file, &self.text)?;
        let step = self.step(std::slice::from_ref(&self.file), bench)?;
        let printed = bench.out().join(BINARY);
        let has_run = bench.run(step.with(["-E"]))?.is_success();
        let text = match source_text::read(&printed) {
            Ok(text) if has_run => text,
            _ => self.text.clone(),
        };
        _ = fs::remove_file(printed);
        Ok(Preprocessed::read(&text))
    }

    fn compile_cpp(&self, bench: &mut dyn Workbench) -> Result<Built, NotReady> {
        let scripts = bench.scripts().to_path_buf();
        let mut units = [std::slice::from_ref(&self.file), &self.source.units[1..]].concat();
        // What is built ahead serves only the flags that it was built with.
        let is_usual = !self.source.has_own_line && !self.source.is_debug;
        if !is_usual {
            units.push(scripts.join(EXCHANGE.script));
        }
        let mut step = self.step(&units, bench)?;
        if is_usual {
            step = with_large_heap(step);
        }
        let start = format!(
            "{}{}using namespace std;\n{}",
            precompiled::include_harness(self.source, &step, &scripts.join("site.hpp"), bench),
            self.provided(&scripts.join("nodes.hpp"), &|name| self.own_type(name).is_some()),
            self.text
        );
        let mut lines = self.convertible_types();
        for declaration in &self.survey.declarations {
            lines.extend(offers(declaration, self.is_overloaded(declaration)));
        }
        let build = |step: &Step, bench: &mut dyn Workbench| {
            without_refused(lines.clone(), 0, &mut |lines| {
                let text = format!("{start}#line 1 \"{CALLS}\"\n{}\n", lines.join("\n"));
                source_text::write(&self.file, &text)?;
                compile(self.source, step.clone(), bench)
            })
        };
        if !is_usual {
            return build(&step, bench);
        }
        if inputs::brings_more(&step, &self.file) {
            let exchange = self.prebuilt(&EXCHANGE, bench, &mut |_| Ok(()))?;
            return build(&step.with(["-x", "none"]).with([exchange]), bench);
        }

        // Linking is a step of its own, so that a first run compiles both parts at the same time.
        let (object, mut built) = (bench.scratch().join("solution.o"), Built::default());
        let exchange = self.prebuilt(&EXCHANGE, bench, &mut |bench| {
            built = build(&step.clone().with(["-c"]), bench)?;
            Ok(fs::rename(bench.out().join(BINARY), &object)?)
        })?;
        let link = self.step(&["-x".into(), "none".into(), object, exchange], bench)?;
        bench.run(link.with(STACK_FLAGS))?.succeeded()?;
        Ok(built)
    }

    fn compile_c(
        &self,
        tokens: &[&str],
        bench: &mut dyn Workbench,
    ) -> Result<(Built, Vec<Function>), NotReady> {
        let scripts = bench.scripts().to_path_buf();
        let mut units = [std::slice::from_ref(&self.file), &self.source.units[1..]].concat();
        let step = if self.source.has_own_line || self.source.is_debug {
            units.push(scripts.join(RUNTIME.script));
            self.step(&units, bench)?
        } else {
            let runtime = self.prebuilt(&RUNTIME, bench, &mut |_| Ok(()))?;
            self.step(&units, bench)?.with(["-x", "none"]).with([runtime])
        };
        // A plain `inline` function would otherwise have no code that a call could link to.
        let step = step.with(["-fgnu89-inline"]);
        let is_own = |name: &str| match name {
            "bool" => {
                self.own_type(name).is_some() || tokens.windows(3).any(|it| it == ["}", name, ";"])
            }
            _ => tokens.windows(3).any(|part| part == ["struct", name, "{"]),
        };
        let start = self.provided(&scripts.join("site.h"), &is_own) + &self.text;
        let (functions, calls): (Vec<Function>, Vec<String>) =
            conventions::offers(&self.survey.declarations).into_iter().unzip();
        let mut lines = Vec::new();
        for class in CLASSES.into_iter().filter(|class| self.is_passed(class)) {
            let has = |link: &str| {
                !is_own(class) || self.fields_of(&format!("::{class}")).contains(&link)
            };
            lines.extend(
                fields_in_c(class, &has).map(|field| format!("if (katajudge_id < 0) {field}")),
            );
        }
        let is_out_of_reach = calls.iter().all(String::is_empty);
        lines.extend(calls);
        let built = without_refused(lines, 1, &mut |lines| {
            let text = format!(
                "{start}#undef int\n#line 1 \"{CALLS}\"\n\
                 int katajudge_dispatch(long katajudge_id) {{ int *katajudge_sizes = 0;\n\
                 {}\nreturn 0; }}\n",
                lines.join("\n")
            );
            source_text::write(&self.file, &text)?;
            compile(self.source, step.clone(), bench)
        })?;
        if is_out_of_reach && let Some(last) = functions.last() {
            return Err(NotReady::Judge(format!(
                "no case can give or compare the types of `{}`; add a function that takes and returns numbers, strings, arrays or LeetCode's nodes, and calls it",
                last.name
            )));
        }
        Ok((built, functions))
    }

    fn own_type(&self, name: &str) -> Option<&String> {
        self.survey.types.iter().find(|path| path.rsplit("::").next() == Some(name))
    }

    fn fields_of(&self, path: &str) -> Vec<&str> {
        let fields = self.survey.fields.iter().filter(|(owner, _)| owner == path);
        fields.map(|(_, name)| name.as_str()).collect()
    }

    /// Whether some function takes or gives the type.
    fn is_passed(&self, name: &str) -> bool {
        self.survey.declarations.iter().any(|it| it.function.mentions_type(name))
    }

    /// Whether another function has its name and as many parameters.
    fn is_overloaded(&self, one: &Declaration) -> bool {
        let key = |it: &Declaration| (it.owner.clone(), it.function.name.clone(), it.function.most);
        self.survey.declarations.iter().filter(|other| key(other) == key(one)).count() > 1
    }

    /// Includes a header of the site's names, with those that the source uses and does not define.
    fn provided(&self, header: &Path, is_own: &dyn Fn(&str) -> bool) -> String {
        let mut text = String::new();
        for name in self.used.iter().filter(|name| !is_own(name)) {
            text += &format!("#define KATAJUDGE_PROVIDE_{name}\n");
        }
        text + &format!("#include \"{}\"\n#define main katajudge_main\n", header.display())
    }

    /// A line of graph.hpp's macros for each type of nodes, and for each plain struct that is passed.
    fn convertible_types(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for name in &self.used {
            let path = self.own_type(name).cloned().unwrap_or(format!("::{name}"));
            if *name == NESTED {
                lines.push(format!("KATAJUDGE_NESTED({path})"));
            } else if *name != NODE || self.is_passed(name) {
                lines.push(format!("KATAJUDGE_NODE({path}, \"{name}\")"));
            }
        }
        for path in &self.survey.types {
            let (name, fields) =
                (path.rsplit("::").next().unwrap_or_default(), self.fields_of(path));
            let mut members = self.survey.declarations.iter().filter(|it| it.owner == *path);
            let is_plain = members.all(|it| it.function.constructor && it.function.least == 0);
            if is_plain && !fields.is_empty() && !CLASSES.contains(&name) && self.is_passed(name) {
                let fields = fields.iter().map(|field| format!("KATAJUDGE_FIELD({field}) "));
                lines.push(format!("KATAJUDGE_RECORD({path}, {})", String::from_iter(fields)));
            }
        }
        lines
    }

    /// The object file that the build line makes of a part of the harness. `work` is done meanwhile.
    fn prebuilt(
        &self,
        part: &Part,
        bench: &mut dyn Workbench,
        work: &mut dyn FnMut(&mut dyn Workbench) -> Result<(), NotReady>,
    ) -> Result<PathBuf, NotReady> {
        let line = bench.build_line(&[]);
        let flags = line.words.iter().skip(1).take_while(|word| *word != "-o");
        let make = |bench: &mut dyn Workbench| {
            let step = Step::new(&line.words[0], bench.scratch()).with(flags.clone());
            let (from, to) = (bench.scripts().join(part.script), bench.out().join(OBJECT));
            let step = step.with(part.flags).with([&from, Path::new("-o"), &to]);
            bench.run(with_large_heap(step))?.succeeded()?;
            Ok(())
        };
        Ok(bench.once_during(&format!("the harness's {}", part.script), &make, work)?.join(OBJECT))
    }
}

/// A line of runtime.h's macros for each field that a struct of nodes `has`.
fn fields_in_c(class: &str, has: &dyn Fn(&str) -> bool) -> impl Iterator<Item = String> {
    let links = match class {
        "ListNode" => vec!["next"],
        "TreeNode" => vec!["left", "right"],
        NESTED => vec!["list"],
        _ => NODE_LINKS.into_iter().filter(|link| has(link)).collect(),
    };
    let mut lines = Vec::new();
    if class != NODE || has("val") {
        lines.push(format!("KATAJUDGE_VALUE({class})"));
        lines.extend(links.into_iter().map(|link| match link {
            "children" if has("numChildren") => {
                format!("KATAJUDGE_LINKS({class}, children, numChildren)")
            }
            "neighbors" => format!("KATAJUDGE_LINKS({class}, neighbors, numNeighbors)"),
            "list" => format!("KATAJUDGE_LINKS({class}, list, length)"),
            _ => format!("KATAJUDGE_LINK({class}, {link})"),
        }));
    }
    lines.into_iter()
}

/// A line of call.hpp's macros for each number of arguments that a function takes.
fn offers(declaration: &Declaration, is_overloaded: bool) -> Vec<String> {
    let Declaration { function, owner, is_reachable, is_lambda, .. } = declaration;
    if !is_reachable {
        return Vec::new();
    }
    let (id, name, most) = (&function.id, &function.name, function.parameters.len());
    let names: String = function.parameters.iter().flat_map(|name| [name, ","]).collect();
    let width = if most <= 5 { most.to_string() } else { "many".into() };
    let signature = if is_overloaded || function.template {
        format!("(::katajudge::Signature<{}>{{}})", function.types.join(", "))
    } else if *is_lambda {
        format!("::katajudge::signature_{width}(&decltype({owner}::{name})::operator())")
    } else {
        format!("::katajudge::signature_{width}(&{owner}::{name})")
    };
    let callee = if function.instance {
        format!("::katajudge::instance<{owner}>(katajudge_this).{name}")
    } else {
        format!("{owner}::{name}")
    };
    let offer = |count| {
        if function.constructor {
            format!("KATAJUDGE_CONSTRUCTOR({id}, {count}, \"{names}\", {owner})")
        } else {
            format!("KATAJUDGE_CALL({id}, {count}, \"{names}\", {signature}, {callee})")
        }
    };
    (function.least..=most).map(offer).collect()
}
