//! Small random changes to text, bytes, trees and worlds.

use aij_core::reader::read_one;
use aij_core::{Body, Class, Definition, Package, Stobjs, Term, Value, World};
use fastrand::Rng;

/// `text`, with a few pieces of syntax put in or cut out.
pub fn text(text: &[u8], rng: &mut Rng) -> Vec<u8> {
    const PIECES: &str = "( ) ( ) \" | \\ ' ` , ,@ . ; # #\\ #| |# #x #36r #c( #! #+ #- #. #1= #{\"\"\" \
                          : :: acl2:: / - 0 1e9 99999999999999999999 \n \r \0 é nil";
    let pieces: Vec<_> = PIECES.split(' ').chain([" "]).collect();
    let mut text = text.to_vec();
    for _ in 0..rng.usize(1..6) {
        let start = rng.usize(..=text.len());
        let end = text.len().min(start + rng.usize(..3));
        text.splice(start..end, rng.choice(&pieces).unwrap().bytes());
    }
    text
}

/// An encoded value or world, changed, with a checksum to match.
pub fn encoding(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut body = bytes[..bytes.len() - 4].to_vec();
    for _ in 0..rng.choice([1, 1, 1, 2, 5]).unwrap() {
        let (at, other) = (rng.usize(..body.len()), rng.usize(..body.len()));
        match rng.u8(..8) {
            0 => body[at] = rng.u8(..),
            1 => body[at] = body[other],
            2 => body.insert(at, body[other]),
            3 => drop(body.remove(at)),
            // This makes the number that starts here huge.
            4 => drop(body.splice(at..=at, [body[at] | 0x80, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F])),
            _ => body[at] ^= 1 << rng.u8(..8),
        }
    }
    [&body[..], &crc32fast::hash(&body).to_le_bytes()].concat()
}

/// `tree`, with one part replaced by another, by an odd value, or by its own tail.
pub fn tree(tree: &Value, rng: &mut Rng) -> Value {
    const ODD: &str =
        "(nil t 0 -1 'nil '-1 '64 '4611686018427387904 '1/2 \"\" :k (nil) (a . b) &rest
                        &key quote lambda declare state mv (mv 1 2) (declare (xargs :guard)))";
    let mut parts = vec![tree];
    let mut next = 0;
    while let Some(&part) = parts.get(next) {
        parts.extend(part.as_cons().into_iter().flat_map(|(car, cdr)| [car, cdr]));
        next += 1;
    }
    let target = *rng.choice(&parts).unwrap();
    let odd = read_one(ODD, Package::ACL2).unwrap();
    let like_target =
        parts.iter().filter(|part| part.as_cons().is_some() == target.as_cons().is_some());
    let replacement = match rng.u8(..4) {
        0 => rng.choice(odd.iter().collect::<Vec<_>>()).unwrap(),
        1 => target.cdr(),
        _ => rng.choice(like_target.collect::<Vec<_>>()).unwrap(),
    };
    replaced(tree, target, replacement)
}

fn replaced(tree: &Value, target: &Value, replacement: &Value) -> Value {
    match tree.as_cons() {
        _ if std::ptr::eq(tree, target) => replacement.clone(),
        Some((car, cdr)) => {
            Value::cons(replaced(car, target, replacement), replaced(cdr, target, replacement))
        }
        None => tree.clone(),
    }
}

/// `world`, with many definitions changed, unless its macro is no longer made of terms.
pub fn world(world: &World, rng: &mut Rng) -> Option<World> {
    let mut forged = world.clone();
    for _ in 0..rng.usize(1..30) {
        let [original, other] = [(); 2].map(|()| rng.choice(world.definitions()).unwrap());
        if let Some(definition) = definition(original, other, rng) {
            // One with a free variable is refused, and the original stays.
            let _ = forged.define(definition);
        }
    }
    let first = &mut forged.macros[0];
    match rng.u8(..4) {
        0 => first.lambda_list = tree(&first.lambda_list, rng),
        1 => first.body = Term::new(tree(first.body.as_value(), rng)).ok()?,
        _ => {}
    }
    Some(forged)
}

fn definition(original: &Definition, other: &Definition, rng: &mut Rng) -> Option<Definition> {
    let mut definition = original.clone();
    let classes = [Class::Verified, Class::Unverified, Class::Program, Class::TopLevel];
    match rng.u8(..16) {
        0 => definition.class = rng.choice(classes)?,
        1 => {
            definition.outputs = rng.choice([0, 1, 2, 3, 40, 300, 20_000, 1 << 40])?;
            definition.stobjs = None;
        }
        2 => {
            definition.formals.extend(&other.formals);
            definition.stobjs = None;
        }
        3 => definition.body = Body::Native,
        4 => definition.body = Body::Attached(rng.choice([other.name, original.name])?),
        5 => definition.body = other.body.clone(),
        6 => {
            let mut names = |count| (0..count).map(|_| rng.bool().then_some(other.name)).collect();
            let (inputs, outputs) = (names(original.formals.len()), names(original.outputs));
            definition.stobjs = Some(Stobjs { inputs, outputs });
        }
        7 => definition.guard = Term::new(tree(original.guard.as_value(), rng)).ok()?,
        _ => definition.body = Body::Term(Term::new(tree(original.term()?.as_value(), rng)).ok()?),
    }
    Some(definition)
}
