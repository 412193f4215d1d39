//! Worlds, and what they say of their functions.

use aij_core::{EvalError, Failure, Guards, Symbol, World, codec};
use jni::objects::{JByteArray, JLongArray, JObjectArray};

use super::symbols::symbol;
use crate::arrays::{give, take};
use crate::error::Error;
use crate::handles::{self, Handle};
use crate::wire::{Crossing, Word};
use crate::world::JavaWorld;

quick!(
    fn empty_world() -> Handle {
        handles::hold_world(JavaWorld::new(World::new(), Guards::Ignore), 0)
    }

    fn function(world: Handle, name: i32) -> i64 {
        let found = handles::world(world).number(symbol(name));
        found.map_or(-1, |(number, arity)| (arity as i64) << 32 | number as i64)
    }
);

throwing!(
    fn load_world<'l>(env: &mut Env<'l>, data: JByteArray<'l>, guards: i32) -> Result<Handle> {
        let data = env.convert_byte_array(data)?;
        let world = codec::decode_world(&data).map_err(Error::illegal_argument)?;
        let guards = [Guards::Check, Guards::Assume, Guards::Ignore][guards as usize];
        // An estimate of the compiler's IR and the machine code to come.
        let bytes = 32 * data.len() + (1 << 20);
        Ok(handles::hold_world(JavaWorld::new(world, guards), bytes))
    }

    fn define<'l>(
        env: &mut Env<'l>,
        world: Handle,
        words: JLongArray<'l>,
        length: i32,
    ) -> Result<()> {
        handles::world(world).define(&take(env, &words, length)?)
    }

    fn signature<'l>(
        env: &mut Env<'l>,
        world: Handle,
        name: i32,
        result: JObjectArray<'l>,
    ) -> Result<Word> {
        give(env, Crossing::of_new(&handles::world(world).signature(symbol(name))), &result)
    }

    fn violate_guard<'l>(env: &mut Env<'l>, words: JLongArray<'l>, length: i32) -> Result<()> {
        let details = take(env, &words, length)?;
        let violation = Failure::GuardViolation {
            function: details.car().as_symbol().unwrap_or(Symbol::NIL),
            guard: details.cdr().car().clone(),
            arguments: details.cdr().cdr().iter().cloned().collect(),
        };
        Err(EvalError::from(violation).into())
    }
);
