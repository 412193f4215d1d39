//! Where the roots of each compiled frame are, by the return address into that frame.
//!
//! Every call that can reach a collection has a map, even one with no roots. So a frame without a
//! map shows a bug in the compiler, and is never taken for one without roots.

use std::sync::{Arc, PoisonError, RwLock};

use hashbrown::HashMap;

/// The offsets of a frame's roots from its frame pointer.
pub(super) type StackMap = Arc<[i32]>;

#[derive(Default)]
pub(super) struct StackMaps(RwLock<HashMap<usize, StackMap>>);

/// One collection's view of the maps. It holds no lock between look-ups, so other threads can
/// compile meanwhile.
pub(super) struct StackMapReader<'m> {
    maps: &'m StackMaps,
    cache: HashMap<usize, Option<StackMap>>,
}

impl StackMaps {
    pub(super) fn extend(&self, maps: Vec<(usize, StackMap)>) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).extend(maps);
    }

    pub(super) fn reader(&self) -> StackMapReader<'_> {
        StackMapReader { maps: self, cache: HashMap::new() }
    }
}

impl StackMapReader<'_> {
    #[inline]
    pub(super) fn get(&mut self, return_address: usize) -> Option<&[i32]> {
        let look_up = || {
            self.maps.0.read().unwrap_or_else(PoisonError::into_inner).get(&return_address).cloned()
        };
        self.cache.entry(return_address).or_insert_with(look_up).as_deref()
    }
}

#[cfg(test)]
mod tests {
    use crate::jit::Engine;
    use crate::{
        Console, Definition, Failure, Guards, Package, Symbol, Term, Value, World, reader,
    };

    /// An engine whose function `BUILD` conses `N` elements onto `TAIL`.
    fn create_engine() -> Engine {
        let [name, n, tail] = ["BUILD", "N", "TAIL"].map(Symbol::acl2);
        let text = b"(if (equal n '0) tail (build (binary-+ n '-1) (cons n tail)))";
        let body = Term::new(reader::read_one(text, Package::ACL2).unwrap()).unwrap();
        let mut world = World::new();
        world.define(Definition::new(name, vec![n, tail], body)).unwrap();
        Engine::new(world, Guards::Ignore)
    }

    fn build_list(engine: &Engine, length: i32) -> Result<usize, Failure> {
        let entry = engine.entry(Symbol::acl2("BUILD")).unwrap();
        let arguments = [length.into(), Value::NIL];
        let arguments = arguments.each_ref().map(Value::as_ref);
        let result = engine.run(&entry, &arguments, &mut Console, |list| list.iter().count());
        result.map_err(|error| error.failure().clone())
    }

    #[test]
    fn a_collection_fails_its_call_if_a_stack_map_is_missing() {
        let engine = create_engine();
        assert_eq!(build_list(&engine, 3), Ok(3));
        let maps = std::mem::take(&mut *engine.stack_maps.0.write().unwrap());
        let Err(Failure::Internal(message)) = build_list(&engine, 1_000_000) else {
            panic!("the collection ignored a frame without a stack map");
        };
        assert!(message.contains("no stack map"), "{message}");
        engine.stack_maps.extend(maps.into_iter().collect());
        assert_eq!(build_list(&engine, 300), Ok(300));
    }

    #[test]
    fn a_collection_does_not_block_a_first_call() {
        let engine = create_engine();
        let mut reader = engine.stack_maps.reader();
        assert_eq!(reader.get(1), None);
        assert!(engine.stack_maps.0.try_write().is_ok());
        assert_eq!(build_list(&engine, 3), Ok(3));
        let return_address = *engine.stack_maps.0.read().unwrap().keys().next().unwrap();
        assert!(reader.get(return_address).is_some());
    }
}
