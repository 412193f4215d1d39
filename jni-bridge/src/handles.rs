//! The values and worlds that Java objects own.
//!
//! A handle is an index, never a pointer, so a wrong one is a panic and not a crash.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aij_core::Value;
use slab::Slab;

use crate::memory::{self, Charge};
use crate::wire::{Message, Segment, Word};
use crate::world::JavaWorld;

pub(crate) type Handle = i32;

#[derive(Clone)]
enum Held {
    Value(Value),
    Segment(Arc<Segment>),
    World(Arc<JavaWorld>),
}

static HELD: Mutex<Slab<(Held, Charge)>> = Mutex::new(Slab::new());

/// What a handle takes here and in Java, and what its thread may not have reported yet.
const HANDLE_BYTES: usize = 512;

fn table() -> MutexGuard<'static, Slab<(Held, Charge)>> {
    // A panic leaves the table whole.
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

fn hold(held: Held, bytes: usize) -> Handle {
    let index = table().insert((held, Charge::new(HANDLE_BYTES + bytes)));
    index.try_into().expect("memory ends before 2^31 handles")
}

pub(crate) fn hold_value(value: Value) -> Handle {
    hold(Held::Value(value), 0)
}

pub(crate) fn hold_segment(segment: Arc<Segment>) -> Handle {
    hold(Held::Segment(segment), 0)
}

/// `bytes` is what the world takes besides its values.
pub(crate) fn hold_world(world: JavaWorld, bytes: usize) -> Handle {
    memory::purge_when_idle();
    hold(Held::World(Arc::new(world)), bytes)
}

fn get(handle: Handle) -> Option<Held> {
    table().get(handle as usize).map(|(held, _)| held.clone())
}

pub(crate) fn value(handle: Handle) -> Option<Value> {
    match get(handle)? {
        Held::Value(value) => Some(value),
        Held::Segment(segment) => Some(segment.to_value()),
        Held::World(_) => None,
    }
}

/// The words for Java's first look at a value: about `budget`, unless they are already written.
pub(crate) fn fetch(handle: Handle, budget: usize) -> Vec<Word> {
    match get(handle) {
        Some(Held::Value(value)) => Message::top_of(value.as_ref(), budget).send(),
        Some(Held::Segment(segment)) => segment.fetch(),
        _ => panic!("handle {handle} is not on a value"),
    }
}

pub(crate) fn world(handle: Handle) -> Arc<JavaWorld> {
    match get(handle) {
        Some(Held::World(world)) => world,
        _ => panic!("handle {handle} is not on a world"),
    }
}

pub(crate) fn release(handle: Handle) {
    let held = table().remove(handle as usize);
    drop(held);
    memory::record_release();
}

pub(crate) fn release_all() {
    let all = std::mem::take(&mut *table());
    drop(all);
    memory::record_release();
}
