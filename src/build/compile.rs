//! Builds a source once, outside any time limit, and keeps the result under its fingerprint.

use std::path::{Path, PathBuf};

use super::workbench::{Bench, Setup};
use super::{Builder, NotReady, cache};
use crate::exec::Runner;
use crate::files::system;
use crate::language::support::{Built, Source, Workbench};
use crate::model::fingerprint::Input;
use crate::model::units::{MIB, show_size};

const NOTES: &str = "built.json";
/// With less room than this, a build that fails may have failed for want of it.
const ROOM_FOR_A_BUILD: u64 = 32 * MIB;

pub struct Compiled {
    /// The folder with the result.
    pub entry: PathBuf,
    pub built: Built,
    /// Holds a result that is not cached.
    pub folder: Option<tempfile::TempDir>,
    pub is_doubtful: bool,
}

impl Builder<'_> {
    /// The inputs are only known after a build. So what the program declares names a list of the
    /// last build's inputs, and both together name the result.
    pub(super) fn compile(
        &self,
        number: usize,
        source: &Source,
        setup: Setup,
        runner: &mut Option<Runner>,
    ) -> Result<Compiled, NotReady> {
        let declared = self.identify(number, None, runner)?;
        let mut key = setup.tool_key.clone();
        key.add(&self.options.cold);
        let list = cache::entry(key.add_bytes(declared.fingerprint.whole().as_bytes()))?
            .with_extension("built");
        let entry_for = |inputs: &[Input], is_tied: bool| {
            let (mut key, mut fingerprint) = (key.clone(), declared.fingerprint.clone());
            self.add_inputs(&mut fingerprint, inputs);
            key.add_bytes(if is_tied {
                self.project.root.as_os_str().as_encoded_bytes()
            } else {
                b""
            });
            cache::entry(key.add_bytes(fingerprint.whole().as_bytes()))
        };
        if let Some(Built { inputs: Some(inputs), is_tied_to_path, .. }) = self.read_notes(&list) {
            let entry = entry_for(&inputs, is_tied_to_path)?;
            let notes = cache::has(&entry).then(|| self.read_notes(&entry.join(NOTES)));
            if let Some(built) = notes.flatten() {
                return Ok(Compiled { entry, built, folder: None, is_doubtful: false });
            }
        }
        self.recall_failure(&list).filter(|_| !self.options.cold).map_or(Ok(()), Err)?;

        let mut bench = Bench::new(self, setup, runner)?;
        let (out, started) = (bench.out().to_path_buf(), system::changed_at(bench.out()));
        let were_edited = |inputs: &Option<Vec<Input>>| {
            let read = inputs.iter().flatten().filter_map(Input::file);
            let mut files = read.chain(declared.files.iter().map(|file| &**file));
            files.any(|file| system::changed_at(file) > started || self.contents.has_changed(file))
        };
        let built = build_alone_first(source, &mut bench).map_err(|why| blame_disk(why, &out));
        if let Err(why @ NotReady::Build { .. }) = &built {
            let mut inputs = source.language.support.inputs_of_failure(source, &mut bench);
            bench.tidy(&mut inputs);
            let is_sure = !bench.was_cut_short && !were_edited(&inputs);
            inputs
                .filter(|_| is_sure)
                .into_iter()
                .for_each(|it| self.remember_failure(&list, it, why));
        }
        let mut built = built?;
        bench.tidy(&mut built.inputs);
        let is_doubtful = were_edited(&built.inputs);
        let Some(inputs) = built.inputs.as_ref().filter(|_| !is_doubtful) else {
            let folder = cache::keep_for_this_run(&out)?;
            return Ok(Compiled {
                entry: folder.path().into(),
                built,
                folder: Some(folder),
                is_doubtful,
            });
        };
        let entry = entry_for(inputs, built.is_tied_to_path)?;
        let portable = Built { inputs: Some(self.inputs_from_root(inputs)), ..built.clone() };
        cache::store(&entry, |draft| {
            cache::copy_tree(&out, draft).and_then(|()| cache::write(&draft.join(NOTES), &portable))
        })?;
        cache::write(&list, &portable)?;
        Ok(Compiled { entry, built, folder: None, is_doubtful })
    }

    fn read_notes(&self, file: &Path) -> Option<Built> {
        let built: Built = cache::read(file)?;
        Some(Built { inputs: Some(self.inputs_in_project(built.inputs.as_ref()?)), ..built })
    }
}

/// Counterparts may be anything, so they join only a file that does not build alone.
fn build_alone_first(source: &Source, bench: &mut Bench) -> Result<Built, NotReady> {
    let support = source.language.support;
    if source.is_single_file && source.units.len() > 1 {
        let alone = Source { units: vec![source.entry().into()], ..source.clone() };
        match support.build(&alone, bench) {
            Err(NotReady::Build { .. }) => {}
            ended => return ended,
        }
    }
    support.build(source, bench)
}

fn blame_disk(why: NotReady, out: &Path) -> NotReady {
    match (&why, system::room(out)) {
        (NotReady::Build { ending, .. }, room @ ..ROOM_FOR_A_BUILD) => NotReady::Judge(format!(
            "{ending}, with only {} of room for files in {}; make room, or set TMPDIR",
            show_size(room),
            std::env::temp_dir().display()
        )),
        _ => why,
    }
}
