//! Pairs that need no settings: files whose names or folders differ only in their markers. This is
//! the loader's last step, so it also records why each remaining file is passed over.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::extras::{Extras, SideFiles};
use super::flat::Sources;
use super::golden;
use super::maker::{CaseMaker, Pair, stray_bytes};
use super::naming;
use super::rivals::Rivals;
use crate::files::paths::{self, file_name, parent};
use crate::language::is_source_file;
use crate::load::cascade::Cascade;
use crate::load::found::Found;
use crate::load::gather::Gathered;
use crate::load::markers::{self, Half, Marker, Name, RULES, Role};
use crate::load::sources::{Evidence, evidence_in, is_source};
use crate::load::{folders, json_lines, sniff};
use crate::model::case::Obstacle;
use crate::model::settings::Settings;

/// Where the two halves of a pair meet: their folder, with a marker folder taken out of the path.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Home {
    folder: PathBuf,
    prefix: String,
}

struct Candidate<'a> {
    file: &'a Found,
    name: Name<'a>,
}

/// What becomes of an input with no partner, no number and no case beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoneInputs {
    PassOver,
    /// Where there is a solution beside it.
    Take,
}

/// What all the folders of one load share.
struct Surroundings<'a> {
    cascade: &'a Cascade<'a>,
    sources: Sources,
    rivals: Rivals<'a>,
    side_files: &'a SideFiles,
    lone_inputs: LoneInputs,
}

pub fn take_conventional(
    cascade: &Cascade,
    mut files: Vec<Found>,
    side_files: &SideFiles,
    lone_inputs: LoneInputs,
    out: &mut Gathered,
) {
    files.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    let claimed = out.files_of_suites();
    files.retain(|file| !claimed.contains(file.path.as_os_str()) && !out.is_claimed(&file.path));
    let files = golden::take(cascade, files, side_files, out);
    let names: Vec<Cow<str>> = files.iter().map(|file| file_name(&file.path)).collect();
    let mut places: HashMap<&OsStr, (Option<usize>, Option<Marker>)> = HashMap::new();
    let mut home_numbers: HashMap<Home, usize> = HashMap::new();
    let mut groups: Vec<(Home, Vec<Candidate>)> = Vec::new();
    let mut sources = Sources::default();
    for (file, name) in files.iter().zip(&names) {
        let folder = parent(&file.path);
        let (group, marker) = *places.entry(folder.as_os_str()).or_insert_with(|| {
            let (home, marker) = if cascade.project.is_archive(folder) {
                (Home { folder: folder.into(), prefix: String::new() }, None)
            } else {
                place_of(folder)
            };
            let number = *home_numbers.entry(home.clone()).or_insert(groups.len());
            if number == groups.len() {
                groups.push((home, Vec::new()));
            }
            if is_cgtest_scratch(folder) { (None, marker) } else { (Some(number), marker) }
        });
        match (group, Name::read(name, marker)) {
            (Some(group), Some(name)) => groups[group].1.push(Candidate { file, name }),
            (Some(_), None) if is_source_file(&file.path) => {
                sources.add(&file.path);
                if is_source(&file.path) {
                    out.sources.push(file.path.clone());
                }
            }
            (Some(_), None) if golden::seems_to_be_half(cascade, &files, &file.path) => {
                let reason = "may be half of a pair with its namesake; `katajudge init` tries that";
                pass_over(cascade, file, Some((reason, true)), out);
            }
            (Some(_), None) => pass_over(cascade, file, None, out),
            (None, _) => out.pass_over(&file.path, "cgtest's scratch output", false),
        }
    }
    let around =
        Surroundings { cascade, sources, rivals: Rivals::among(&files), side_files, lone_inputs };
    for (home, candidates) in groups {
        take_home(&around, &home, candidates, out);
    }
}

fn is_cgtest_scratch(folder: &Path) -> bool {
    file_name(folder).eq_ignore_ascii_case("output")
        && file_name(parent(folder)).eq_ignore_ascii_case(".tests")
        && !paths::entries(folder)
            .iter()
            .any(|file| parent(folder).join("input").join(&*file_name(file)).exists())
}

fn place_of(folder: &Path) -> (Home, Option<Marker>) {
    let opposites = |folder: &Path, role: Role| -> Vec<(PathBuf, Marker)> {
        let marked = |path: PathBuf| {
            markers::of_folder(&file_name(&path)).map(|found| found.0).map(|m| (path, m))
        };
        let siblings = paths::entries(parent(folder)).into_iter().filter_map(marked);
        siblings.filter(|(path, marker)| marker.role != role && path.is_dir()).collect()
    };
    let home = |folder: &Path, inner: &str| Home {
        folder: folder.into(),
        prefix: if inner.is_empty() { String::new() } else { format!("{}/", inner.to_lowercase()) },
    };
    if let Some((marker, rest)) = markers::of_folder(&file_name(folder))
        && !folders::is_a_problem(folder)
    {
        // `solutions/` is a folder like any other, unless it stands beside its opposite.
        if !marker.is_weak {
            return (home(parent(folder), rest), Some(marker));
        }
        let partners = opposites(folder, marker.role);
        if !partners.is_empty() {
            let says_put = |folder: &Path| file_name(folder).to_lowercase().contains("put");
            let is_weak = !(says_put(folder) && partners.iter().any(|(other, _)| says_put(other)));
            return (home(parent(folder), rest), Some(Marker { is_weak, ..marker }));
        }
    }
    let (outer, inner) = (parent(folder), file_name(folder));
    match markers::of_folder(&file_name(outer)) {
        Some((marker, _))
            if opposites(outer, marker.role)
                .iter()
                .any(|(other, _)| other.join(&*inner).is_dir()) =>
        {
            (home(parent(outer), &inner), Some(marker))
        }
        _ => (home(folder, ""), None),
    }
}

fn take_home(around: &Surroundings, home: &Home, mut open: Vec<Candidate>, out: &mut Gathered) {
    let cascade = around.cascade;
    let is_compiled = |candidate: &Candidate| {
        let may_be = candidate.file.path.extension().is_none()
            || file_name(&candidate.file.path).starts_with("a.");
        may_be && is_executable(candidate.file)
    };
    open.retain(|candidate| !is_compiled(candidate));
    let in_container = |file: &Found| folders::is_container(parent(&file.path));
    let mut found: Vec<(Half, Option<&Found>, Option<&Found>)> = Vec::new();
    for (number, rule) in RULES.into_iter().enumerate() {
        if number + 1 == RULES.len() {
            let folder = file_name(&home.folder);
            let halves = open.iter().map(|candidate| candidate.name.by_problem(&folder));
            open = join(halves.collect(), open, &mut found, out);
        }
        // `notes.txt` beside `notes.out` is no evidence of a test.
        let is_plausible = |candidate: &Candidate, half: &Half| {
            number + 1 < RULES.len()
                || half.key.is_empty()
                || has_digit(candidate.file)
                || in_container(candidate.file)
        };
        let halves = open
            .iter()
            .map(|candidate| rule(&candidate.name).filter(|half| is_plausible(candidate, half)));
        open = join(halves.collect(), open, &mut found, out);
    }
    // This comes last, since beside an `answer1.txt`, an `input1.out` is what a solution once printed.
    let halves = open.iter().map(|candidate| candidate.name.named_after_its_input());
    open = join(halves.collect(), open, &mut found, out);
    let whole = found.len();
    let is_bare = |file: &Found| file_name(&file.path).bytes().all(|byte| byte.is_ascii_digit());
    let has_bare_numbers = found.iter().any(|(_, input, _)| input.is_some_and(is_bare));
    let is_solved = LazyCell::new(|| evidence_in(&home.folder) > Evidence::None);
    for candidate in open {
        let file = candidate.file;
        let is_expected_here = |half: &Half| {
            let has_evidence = if candidate.name.is_marked() {
                whole > 0 || half.puzzle.is_some() || has_digit(file)
            } else {
                has_bare_numbers
            };
            file_name(&file.path) != "a.out" && (has_evidence || in_container(file))
        };
        match candidate.name.as_half() {
            Some(half) if is_expected_here(&half) => match half.marker.role {
                Role::Input => found.push((half, Some(file), None)),
                Role::Expected => found.push((half, None, Some(file))),
            },
            Some(half) if half.marker.role == Role::Input && *is_solved => match around.lone_inputs
            {
                LoneInputs::Take => found.push((half, Some(file), None)),
                LoneInputs::PassOver => {
                    let reason = "has no expected output; `katajudge bless` records one";
                    pass_over(cascade, file, Some((reason, false)), out);
                }
            },
            Some(_) => pass_over(
                cascade,
                file,
                Some(("has no partner, no number and no case beside it", false)),
                out,
            ),
            None if whole > 0 && has_digit(file) => {
                pass_over(cascade, file, Some(("has no partner", true)), out)
            }
            None => pass_over(cascade, file, None, out),
        }
    }
    file_cases(around, home, &found, whole, out);
}

type Joined<'a> = (Half, Option<&'a Found>, Option<&'a Found>);

/// Pairs the candidates whose halves have the same key, and returns the others.
fn join<'a>(
    halves: Vec<Option<Half>>,
    open: Vec<Candidate<'a>>,
    found: &mut Vec<Joined<'a>>,
    out: &mut Gathered,
) -> Vec<Candidate<'a>> {
    let with_role = |role: Role| {
        let present = halves.iter().enumerate().filter_map(|(at, half)| Some((at, half.as_ref()?)));
        present.filter(move |(_, half)| half.marker.role == role)
    };
    let key_of =
        |at: usize, half: &Half| (half.key.to_lowercase(), stray_bytes(&open[at].file.path));
    let mut expected: HashMap<_, Vec<(usize, &Half)>> = HashMap::new();
    for (at, half) in with_role(Role::Expected) {
        expected.entry(key_of(at, half)).or_default().push((at, half));
    }
    let input_keys: LazyCell<HashSet<&String>, _> =
        LazyCell::new(|| with_role(Role::Input).map(|(_, half)| &half.key).collect());
    // For each file: whether it was in a group that made a pair, and whether it was used.
    let mut fates = vec![(false, false); open.len()];
    for (at, input) in with_role(Role::Input) {
        let Some(choices) = expected.get(&key_of(at, input)) else { continue };
        // `a.out` goes with `A.in` only where there is no `a.in`.
        let is_free =
            |(_, half): &&(usize, &Half)| half.key == input.key || !input_keys.contains(&half.key);
        let best = choices
            .iter()
            .filter(is_free)
            .min_by_key(|(_, half)| (half.key != input.key, half.marker.rank));
        let Some(&(partner, _)) = best else { continue };
        for &(other, _) in choices.iter() {
            fates[other].0 = true;
        }
        (fates[at], fates[partner]) = ((true, true), (true, true));
        found.push((input.clone(), Some(open[at].file), Some(open[partner].file)));
    }
    let mut rest = Vec::new();
    for (candidate, fate) in open.into_iter().zip(fates) {
        match fate {
            (false, _) => rest.push(candidate),
            (true, false) => out.pass_over(
                &candidate.file.path,
                "another file is this case's expected output",
                true,
            ),
            (true, true) => {}
        }
    }
    rest
}

/// The first `whole` of `found` have both halves.
fn file_cases(
    around: &Surroundings,
    home: &Home,
    found: &[Joined],
    whole: usize,
    out: &mut Gathered,
) {
    let Surroundings { cascade, sources, rivals, side_files, .. } = around;
    if found.is_empty() {
        return;
    }
    let is_unnamed = found.iter().all(|(half, ..)| half.case.is_empty());
    let is_one_case = is_unnamed && folders::is_one_case(cascade.project, &home.folder);
    let start = if is_one_case { parent(&home.folder) } else { &home.folder };
    let (folder, prefix) = cascade.problem_folder(start);
    let mut maker = CaseMaker::new(cascade);
    let owners = sources.owners(folder, found.iter().map(|(half, ..)| &*half.case));
    for ((half, input, expected), owner) in found.iter().zip(owners) {
        let own_name =
            if is_one_case { file_name(&home.folder) } else { half.case.as_str().into() };
        let name = [&prefix, &home.prefix, &*own_name].concat().trim_end_matches('/').to_owned();
        let slot_for = |input: &Found| {
            let examples =
                found[..whole].iter().filter(|(other, ..)| other.puzzle == half.puzzle).take(8);
            let examples = examples.filter_map(|(other, input, expected)| {
                Some(naming::Example {
                    case: &other.case,
                    input: &input.as_ref()?.path,
                    expected: &expected.as_ref()?.path,
                })
            });
            naming::expected_path(&input.path, &half.case, half.puzzle.is_some(), examples)
        };
        let expected_slot = if expected.is_none() { input.and_then(slot_for) } else { None };
        let pair = Pair { name, input: *input, expected: *expected, expected_slot };
        let extras = side_files.complete(Extras::default(), &pair.halves(), &half.case);
        if let Some(mut case) = maker.make(pair, extras, out) {
            let doubt = input.zip(*expected).and_then(|(input, expected)| {
                rivals.doubt(cascade.project, &input.path, &expected.path)
            });
            case.obstacle = case.obstacle.or(doubt.map(|doubt| Obstacle::Fault(doubt).into()));
            out.loose_case(folder, half.puzzle.clone().or(owner), case);
        }
    }
    let is_half = |file: &Found| {
        found.iter().any(|(_, input, expected)| {
            [input, expected].into_iter().flatten().any(|half| half.path == file.path)
        })
    };
    for (stem, extras) in side_files.with_arguments(&home.folder) {
        // Only numbered files, or those among the cases, are evidence of a test.
        let is_plausible = folders::is_container(&home.folder) || extras.files().any(has_digit);
        if !is_plausible || extras.files().any(|file| out.is_claimed(&file.path) || is_half(file)) {
            continue;
        }
        let name = format!("{prefix}{}", stem.to_string_lossy());
        let pair = Pair { name, input: None, expected: None, expected_slot: None };
        if let Some(case) = maker.make(pair, extras, out) {
            out.loose_case(folder, None, case);
        }
    }
}

fn has_digit(file: &Found) -> bool {
    file_name(&file.path).contains(|c: char| c.is_ascii_digit())
}

fn is_executable(file: &Found) -> bool {
    let mut magic = [0; 4];
    file.defect.is_none()
        && std::fs::File::open(&file.path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && matches!(&magic, b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}

/// `reason` comes with whether to count the file even outside a container.
fn pass_over(cascade: &Cascade, file: &Found, reason: Option<(&str, bool)>, out: &mut Gathered) {
    let path = &file.path;
    let in_container = folders::is_container(parent(path));
    if file_name(path).starts_with('.') || is_source_file(path) {
        return;
    }
    let reason = if matches!(paths::extension(path).as_str(), "yaml" | "yml" | "json") {
        Some((sniff::NO_CASE_KEYS, true))
    } else if json_lines::shows_cases(path) {
        Some((json_lines::NOT_SURELY_CASES, true))
    } else if folders::is_archive_of_cases(path) {
        Some(("an archive with no solution beside it; name it as a path to read it", true))
    } else {
        reason
    };
    match file.defect.and_then(|_| file.error(cascade)) {
        // A dangling link among the cases may have been a whole folder of them.
        Some(error) if in_container || folders::is_container(path) => {
            let rules = cascade.rules(parent(path), &Settings::default(), &Settings::default());
            if file.is_dangling() && rules.is_ok_and(|rules| rules.skip_incomplete.is_all()) {
                out.note(path, error.to_string())
            } else {
                out.error(path, error)
            }
        }
        _ if in_container || reason.is_some() => {
            let (reason, counted) =
                reason.unwrap_or(("its name marks it as neither input nor expected output", true));
            out.pass_over(path, reason, counted || in_container);
        }
        _ => {}
    }
}
