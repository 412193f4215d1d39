//! The ways to run a workload. Each is timed in a process of its own, by the rule of `atj bench`.

use std::cell::OnceCell;
use std::env;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use aij_core::{Guards, Package, Symbol, World, reader};
use atj_gen::acl2::{self, Process};
use atj_gen::book::Book;
use atj_gen::diagnostic::Diagnostic;
use atj_gen::engine::timing::{self, Repeat, Timing};
use atj_gen::engine::{Call, CompiledAcl2, Jvm};
use atj_gen::shallow::Declarations;

use crate::memory;
use crate::results::OURS;
use crate::workload::Workload;

type Error = Box<dyn std::error::Error>;

pub enum Engine {
    /// Generated deep Java, on default JVM settings and with guards checked.
    Deep,
    /// Generated shallow Java, likewise.
    Shallow,
    /// An ACL2, and its name.
    Acl2(PathBuf, String),
}

/// What one engine needed for one workload.
#[derive(Clone, Copy)]
pub struct Cost {
    pub timing: Timing,
    /// The most memory that its process held, in bytes, if the system tells.
    pub peak: Option<u64>,
}

/// A workload that is being measured.
pub struct Trial<'w> {
    workload: &'w Workload,
    least_time: Duration,
    /// Loading a book can take longer than timing it, so both embeddings use one world.
    world: OnceCell<Result<World, Vec<Diagnostic>>>,
}

impl Engine {
    /// Each ACL2 at hand: `$ACL2` or the one on the path, and `$ACL2_SBCL`.
    pub fn peers() -> Result<Vec<Self>, Error> {
        let mut peers = Vec::new();
        match Self::acl2(acl2::program()) {
            Ok(peer) => peers.push(peer),
            Err(error) => eprintln!("Leaving out the default ACL2: {error}"),
        }
        match env::var_os("ACL2_SBCL") {
            Some(program) => peers.push(Self::acl2(program.into())?),
            None => eprintln!("Leaving out SBCL: set ACL2_SBCL to what build-acl2-sbcl prints."),
        }
        Ok(peers)
    }

    fn acl2(program: PathBuf) -> Result<Self, Error> {
        let name = CompiledAcl2::name(&program);
        let name = name.ok_or_else(|| format!("{} does not run as ACL2", program.display()))?;
        Ok(Self::Acl2(program, name))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Deep => OURS[0].into(),
            Self::Shallow => OURS[1].into(),
            Self::Acl2(_, name) => name.clone(),
        }
    }
}

impl<'w> Trial<'w> {
    /// Each engine will call `workload` for at least `least_time`.
    pub fn new(workload: &'w Workload, least_time: Duration) -> Self {
        Self { workload, least_time, world: OnceCell::new() }
    }

    /// Times the workload on `engine`, and checks its answer.
    pub fn measure(&self, engine: &Engine) -> Result<Cost, Error> {
        let size = reader::read_one(self.workload.size, Package::ACL2)?;
        let call = Call { function: Symbol::acl2("BENCH"), arguments: vec![size] };
        let mut running = self.start(engine, &call).map_err(|mut problems| problems.remove(0))?;
        let expected = reader::read_one(self.workload.value, Package::ACL2)?;
        let timing = timing::measure(&mut *running, &call, &expected, self.least_time)?;
        Ok(Cost { timing, peak: memory::peak_of_children() })
    }

    fn start(&self, engine: &Engine, call: &Call) -> Result<Box<dyn Repeat>, Vec<Diagnostic>> {
        let (book, targets) = (self.workload.book(), [call.function]);
        let load = || Ok(Book::load(&book, Rc::new(()))?.world_for(&targets)?);
        let world = || self.world.get_or_init(load).as_ref().map_err(Clone::clone);
        Ok(match engine {
            Engine::Deep => Box::new(Jvm::deep(world()?, &targets, Guards::Check)?),
            Engine::Shallow => Box::new(Jvm::shallow(
                world()?,
                &targets,
                Guards::Check,
                &Declarations::built_in(),
            )?),
            Engine::Acl2(program, _) => {
                let process = Process::start_program(program, Rc::new(()))?;
                Box::new(CompiledAcl2::load(process, &book, call, None)?)
            }
        })
    }
}
