//! Kattis/ICPC problem packages, legacy and current. `packages` calls it. A rule that is not
//! implemented makes the cases JE if ignoring it could accept a wrong solution.

mod demands;
mod entries;
mod generators;
mod group;
mod limits;
mod manifest;
mod scoring;
mod submissions;
mod validator;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use entries::{is_auxiliary, visible_entries};
use group::Group;
use manifest::Manifest;
use submissions::TimeLimit;

use crate::files::paths::{self, file_name, find_entry, parent};
use crate::load::cascade::Cascade;
use crate::load::formats::fault::Fault;
use crate::load::found::Found;
use crate::load::gather::Gathered;
use crate::model::case::{Case, CommandCase, Content, Format, Obstacle, Suite};
use crate::model::comparison::Mode;
use crate::model::error::Error;
use crate::model::package::{self, BuildRules, Included, KattisRules};
use crate::model::points::{self, CheckerPoints};
use crate::model::program::ProgramRef;
use crate::model::settings::{Protocol, Settings};
use crate::text::order::natural;
use crate::text::{names, quoted};

pub fn recognises(manifest: &Path) -> bool {
    let data = find_entry(parent(manifest), "data");
    data.is_some_and(|data| {
        ["sample", "secret"].iter().any(|group| find_entry(&data, group).is_some())
    })
}

struct Package<'a> {
    cascade: &'a Cascade<'a>,
    folder: &'a Path,
    manifest: Manifest,
    validator: Result<Option<PathBuf>, Fault>,
    /// What cannot be ignored without the risk of a false AC.
    unsupported: Option<String>,
    /// Every file by its path in lower case.
    files: HashMap<String, &'a Found>,
    groups: HashMap<PathBuf, Group>,
    scoring: scoring::Folders,
}

pub fn read(
    cascade: &Cascade,
    manifest: &Path,
    files: &[Found],
    out: &mut Gathered,
) -> Result<Suite, Error> {
    let folder = parent(manifest);
    let manifest = Manifest::open(cascade.project, manifest)?;
    let mut package = Package {
        cascade,
        folder,
        validator: validator::find(folder, &manifest),
        manifest,
        unsupported: None,
        files: files.iter().map(|file| (lower(&file.path), file)).collect(),
        groups: HashMap::new(),
        scoring: HashMap::new(),
    };
    package.unsupported = package.unsupported_feature();
    for note in package.notes() {
        out.note(folder, format!("{}: {note}", cascade.project.name(folder)));
    }
    let mut cases = Vec::new();
    for (name, halves) in package.pairs(files, out) {
        let errors: Vec<_> =
            halves.iter().flatten().filter_map(|f| Some((f, f.error(cascade)?))).collect();
        if errors.is_empty() {
            cases.extend(package.case(name, halves)?);
        }
        for (file, error) in errors {
            out.error(&file.path, error);
        }
    }
    let rules = cascade.rules(folder, &package.implied(), &package.manifest.limits.settings)?;
    cases.extend(generators::missing_cases(cascade.project, folder, files, &rules)?);
    cases.sort_by(|a, b| natural(&a.name, &b.name));
    let groups = package.deal_points(&mut cases);
    let mut suite = Suite { cases, groups, ..Suite::default() };

    let (manifest, time_limit) = (&package.manifest, package.time_limit());
    let reader =
        submissions::Reader { cascade, folder, manifest, suite: &suite, rules: &rules, time_limit };
    let mut own = package::Package { building: package.build_rules(), ..Default::default() };
    for found in reader.find(out)? {
        if time_limit == TimeLimit::Unstated
            && found.submission.demands.iter().any(|demand| demand.sets_time_limit)
        {
            own.time_formula = Some(manifest.limits.time_formula);
        }
        suite.own_solutions.push(found.solution);
        own.submissions.insert(found.path, found.submission);
    }
    if time_limit == TimeLimit::Unstated && own.time_formula.is_none() {
        let note = "the package states no time limit, and has no submission from which one follows; the default applies until you set `time_limit`";
        out.note(folder, format!("{}: {note}", cascade.project.name(folder)));
    }
    Ok(Suite { package: Some(own), ..suite })
}

/// The format leaves the limit to the judge, and no right output may pass it.
fn usual_output_limit(answer: Option<&Found>) -> u64 {
    let size = answer.and_then(|file| file.path.metadata().ok()).map_or(0, |file| file.len());
    limits::USUAL_OUTPUT.max(2 * size)
}

/// What a case gives a solution beyond stdin.
fn arguments_and_files(input: &Path, arguments: Option<Vec<String>>) -> Option<CommandCase> {
    let folder = input.with_extension("files");
    let files: Vec<_> = files_in(&folder).map(|(name, file)| (name, Content::File(file))).collect();
    let argv = arguments.unwrap_or_default();
    if files.is_empty() && argv.is_empty() {
        return None;
    }
    Some(CommandCase { argv, files, ..CommandCase::default() })
}

/// Each file below a folder, after its path from there.
fn files_in(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let files = paths::files_below(folder, |inner| !is_auxiliary(&file_name(inner)));
    let files = files.filter(move |file| file != folder && !is_auxiliary(&file_name(file)));
    files.map(move |file| (paths::relative(&file, folder), file))
}

fn lower(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

impl<'a> Package<'a> {
    fn has(&self, name: &str) -> bool {
        find_entry(self.folder, name).is_some()
    }

    fn implied(&self) -> Settings {
        let manifest = &self.manifest;
        let kattis = KattisRules {
            passes: if manifest.is("multi-pass") { Some(manifest.limits.passes) } else { None },
            forbids_files: manifest.forbids_files,
            forbids_rejected_score: manifest.is_past_legacy,
            validator_memory: manifest.limits.validator_memory,
        };
        Settings {
            compare: Some(Mode::Tokens),
            ignore_case: Some(true),
            contest_rules: Some(true),
            memory_limit: Some(limits::USUAL_MEMORY),
            output_limit_counts_stderr: Some(true),
            checker_time_limit: Some(Some(limits::USUAL_VALIDATION_TIME)),
            kattis: Some(Some(kattis)),
            ..Settings::default()
        }
    }

    fn build_rules(&self) -> Arc<BuildRules> {
        let mut included = Vec::new();
        for folder in find_entry(self.folder, "include").iter().flat_map(|it| visible_entries(it)) {
            for (name, file) in files_in(&folder) {
                included.push(Included { language: file_name(&folder).to_lowercase(), file, name });
            }
        }
        Arc::new(BuildRules {
            folder: self.folder.into(),
            constants: self.manifest.constants.clone(),
            included,
            has_graders: false,
            languages: self.manifest.languages.clone(),
            code_limit: self.manifest.limits.code,
            usual_code_limit: Some(limits::USUAL_CODE),
        })
    }

    /// The user's own points take the place of the package's.
    fn deal_points(&self, cases: &mut [Case]) -> Option<Vec<points::Group>> {
        if !self.manifest.is("scoring") || cases.iter().any(|case| case.rules.states_points()) {
            return None;
        }
        match scoring::deal(&self.manifest, &self.scoring, cases) {
            Ok(groups) => Some(groups),
            Err(cause) => {
                let fault = format!("{cause}. To score it your own way, set `points` or `groups`");
                for case in cases.iter_mut().filter(|case| case.obstacle.is_none()) {
                    case.obstacle = Some(Obstacle::Fault(fault.clone()).into());
                }
                None
            }
        }
    }

    fn unsupported_feature(&self) -> Option<String> {
        let is = |word| self.manifest.is(word);
        let validator = self.validator.as_ref().ok().and_then(Option::as_ref);
        let feature = if is("submit-answer") {
            "the problem type submit-answer"
        } else if validator.is_some() && is("score") && !is("scoring") {
            "a validator's score in a problem that is not of `type: scoring`"
        } else if self.has("static_validator") {
            "static validation"
        } else {
            return self.manifest.unknown_rule();
        };
        Some(format!("{feature} is not supported, and ignoring it could accept a wrong solution"))
    }

    /// What the user may not expect, although every verdict is the one that Kattis would give.
    fn notes(&self) -> Vec<&'static str> {
        let mut notes = Vec::new();
        if self.manifest.is("scoring") && self.manifest.is_lower_better {
            notes.push("a lower score is better here, so scores are shown but not compared");
        }
        if self.validator == Ok(None) && self.has("output_validators") {
            notes.push("output_validators/ is not used without `validation: custom`");
        }
        notes
    }

    /// Nobody states one if an implied one, which nobody could write, comes through.
    fn time_limit(&self) -> TimeLimit {
        let probe = Settings { time_limit: Some(Duration::ZERO), ..Settings::default() };
        let stated = &self.manifest.limits.settings;
        match self.cascade.rules(self.folder, &probe, stated).map(|rules| rules.time_limit) {
            Ok(Duration::ZERO) => TimeLimit::Unstated,
            Ok(limit) if stated.time_limit == Some(limit) => TimeLimit::OfPackage,
            _ => TimeLimit::OfUser,
        }
    }

    /// Each case's name, input and answer.
    fn pairs(
        &self,
        files: &'a [Found],
        out: &mut Gathered,
    ) -> Vec<(String, [Option<&'a Found>; 2])> {
        let mut pairs: BTreeMap<String, (String, [Option<&Found>; 2])> = BTreeMap::new();
        for file in files {
            let inner = paths::relative(&file.path, self.folder);
            let parts: Vec<&str> = inner.split('/').collect();
            let [data, group, _, ..] = parts[..] else { continue };
            let is_attachment =
                parts.iter().any(|part| part.ends_with(".files") || is_auxiliary(part));
            if !data.eq_ignore_ascii_case("data")
                || !names::is_among(&["sample", "secret"], group)
                || is_attachment
            {
                continue;
            }
            let extension = paths::extension(&file.path);
            let Some(half) = ["in", "ans"].iter().position(|known| *known == extension) else {
                if !names::is_among(
                    &[
                        "yaml",
                        "desc",
                        "interaction",
                        "hint",
                        "png",
                        "jpg",
                        "svg",
                        "statement",
                        "download",
                    ],
                    &extension,
                ) {
                    out.pass_over(
                        &file.path,
                        "only .in and .ans files are cases in a Kattis package",
                        true,
                    );
                }
                continue;
            };
            let name = &inner[data.len() + 1..inner.len() - extension.len() - 1];
            let taken =
                pairs.get(&name.to_lowercase()).is_some_and(|(_, halves)| halves[half].is_some());
            let key = if taken { format!("{name}\0") } else { name.to_lowercase() };
            pairs.entry(key).or_insert((name.into(), [None; 2])).1[half] = Some(file);
        }
        pairs.into_values().collect()
    }

    fn own_group(&self, path: &Path) -> Result<Group, Error> {
        match self.files.get(&lower(path)) {
            Some(file) => Group::open(self.cascade.project, &file.path, &self.manifest),
            None => Ok(Group::default()),
        }
    }

    fn group(&mut self, folder: &Path) -> Result<Group, Error> {
        if folder == self.folder {
            return Ok(Group::default());
        }
        if !self.groups.contains_key(folder) {
            let legacy = self.own_group(&folder.join("testdata.yaml"))?;
            let mut own = self.own_group(&folder.join("test_group.yaml"))?;
            if let Some(stated) = own.scoring.take().or(legacy.scoring.clone()) {
                let path = paths::relative(folder, self.folder);
                let below_data = path.split_once('/').map_or("", |(_, below)| below);
                self.scoring.insert(below_data.into(), stated);
            }
            let group = own.over(legacy).over(self.group(parent(folder))?);
            self.groups.insert(folder.into(), group);
        }
        Ok(self.groups[folder].clone())
    }

    fn case(&mut self, name: String, halves: [Option<&Found>; 2]) -> Result<Option<Case>, Error> {
        let Some(Found { path, .. }) = halves[0].or(halves[1]) else { return Ok(None) };
        let group = self.own_group(&path.with_extension("yaml"))?.over(self.group(parent(path))?);
        let mut stated = self.manifest.limits.settings.clone();
        let unjudgeable = self.state_validator(&group, &mut stated).err();
        let is_sample = name.to_lowercase().starts_with("sample/");
        let implied = Settings {
            hidden: Some(!group.has_full_feedback.unwrap_or(is_sample)),
            checker_points: if self.manifest.is("scoring") {
                None
            } else {
                Some(CheckerPoints::Ignored)
            },
            output_limit: Some(Some(usual_output_limit(halves[1]))),
            ..self.implied()
        };
        let rules = self.cascade.rules(parent(path), &implied, &stated)?;
        let stand_in =
            if self.manifest.is("interactive") { &rules.interactor } else { &rules.checker };
        let lacks_validator = stand_in.is_none() && rules.interactor.is_none();
        let fault = if group.has_custom_grader == Some(true) && !self.manifest.is("scoring") {
            Some(Fault(
                "custom graders are not supported, and ignoring one could accept a wrong solution"
                    .into(),
            ))
        } else if let Some(unsupported) = &self.unsupported {
            Some(Fault(unsupported.clone()))
        } else if unjudgeable.is_none() && lacks_validator {
            self.validator.clone().err()
        } else {
            unjudgeable
        };
        let [input, expected] =
            halves.map(|half| half.map(|file| Content::File(file.path.clone())));
        Ok(Some(Case {
            name,
            input,
            expected,
            command: arguments_and_files(path, group.solution_arguments).map(Box::new),
            obstacle: fault.map(|fault| Box::new(fault.into())),
            ..Case::new(Format::Kattis, path.as_path().into(), rules)
        }))
    }

    fn state_validator(&self, group: &Group, stated: &mut Settings) -> Result<(), Fault> {
        let Ok(validator) = &self.validator else { return Ok(()) };
        let is_called = |name: &str| {
            validator
                .as_ref()
                .is_some_and(|path| file_name(path) == name || paths::stem(path) == name)
        };
        let is_other =
            |name: &&str| !is_called(name) && (validator.is_some() || *name != "default");
        if let Some(name) = group.validator_name.as_deref().filter(is_other) {
            let name = quoted(name.as_bytes());
            return Err(Fault(format!(
                "its group names the validator {name}, which is not the package's"
            )));
        }
        let of_group = group.validator_arguments.as_deref().unwrap_or_default();
        let flags = [&self.manifest.validator_arguments, of_group].concat();
        let Some(validator) = validator else { return validator::apply_flags(&flags, stated) };
        let is_interactive = self.manifest.is("interactive");
        let role = if is_interactive { &mut stated.interactor } else { &mut stated.checker };
        *role = Some(Some(ProgramRef::file(validator)));
        (stated.protocol, stated.checker_arguments) = (Some(Protocol::Kattis), Some(flags));
        Ok(())
    }
}
