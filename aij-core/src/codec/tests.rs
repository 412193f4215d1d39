use proptest::prelude::*;

use super::*;
use crate::testing::{doubled, nested, read, seeded, values};
use crate::{Body, Class, Definition, Macro, Term};

/// These bytes are in users' files and classes. If the first two tests fail, change the version.
const STORED_VALUE: &[u8] =
    b"AIJV\x01\x00\x1c\x07\xbc\x01\x00\x91\x0b\x02\x00\x03KEY\x02\x03\x01S+\x0f\x08\
    \x00\x00\x00\x00\x00\x00\x00@\x1f\x1b3'\x13\x1f\x13#/a\x15ab\x18\x08\x06z\xd0{=";
const STORED_WORLD: &[u8] = b"AIJW\x01\x04\x07KEYWORD\x00\x0bCOMMON-LISP\x00\x04ACL2\xd2\x07\x91=\
    \xd1\x07\x05CODEC\x03\x12\x00\x01F\x81\x84\x01\x00\xa1\x87\x01\x00dD=KEYWORD]COMMON-LISP%ACL2-\
    CODEC\x14\xb1\xb7\x01\x14$\x1a\x00\x01G\x13\x14D $1\x12\x00\x01Y$\x10\x080\x14$ \x18Dt\x18\x14\
    \x1a\x00\x01X8\x13#\x03$\x91\x0b8t@\x148$\x10\x08\x03\x13\x13\x00t \x148$\x10\x08#\x13#\x18t8\
    \x148$\x10\x083\x133\x15\xc3\xa9\x1f\x0e\x16\xb9";

fn sample_value() -> Value {
    let atoms =
        read(r#"(nil car :key :keys -3 4611686018427387904 -2/3 #c(1 1/2) #\a "ab" car . t)"#);
    doubled(atoms, 1)
}

fn sample_world() -> World {
    let package = Package::define("CODEC", &[Symbol::acl2("F"), Symbol::CAR, Symbol::CDR]).unwrap();
    let term = |text| Term::new(read(text)).unwrap();
    let [f, g, x] = ["F", "G", "X"].map(|name| package.intern(name));
    let plain = |name| Definition::new(name, vec![x], term("(car codec::x)"));
    let mut world = World::new();
    world.packages = FIRST_PACKAGES.into_iter().chain([package]).collect();
    (world.targets, world.constants, world.aliases) = (vec![f], vec![(g, 1.into())], vec![(g, f)]);
    world.macros =
        vec![Macro { name: g, lambda_list: read("(&rest y)"), guard: term("'t"), body: term("y") }];
    for definition in [
        Definition { guard: term("codec::x"), outputs: 2, ..plain(f) },
        Definition { class: Class::Verified, body: Body::Native, ..plain(Symbol::CAR) },
        Definition { class: Class::Program, body: Body::Attached(f), ..plain(g) },
        Definition { class: Class::TopLevel, body: Body::Unavailable("é".into()), ..plain(x) },
    ] {
        world.define(definition).unwrap();
    }
    world
}

fn with_checksum(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

#[test]
fn the_bytes_of_a_value_are_fixed() {
    assert_eq!(
        encode_value(&sample_value()).escape_ascii().to_string(),
        STORED_VALUE.escape_ascii().to_string()
    );
    assert_eq!(decode_value(STORED_VALUE), Ok(sample_value()));
}

#[test]
fn the_bytes_of_a_world_are_fixed() {
    // With no df and no code equation, version 2 differs from version 1 only in its number.
    let stored = with_checksum(&[b"AIJW\x02", &STORED_WORLD[5..STORED_WORLD.len() - 4]].concat());
    assert_eq!(
        encode_world(&sample_world()).escape_ascii().to_string(),
        stored.escape_ascii().to_string()
    );
    assert_eq!(decode_world(STORED_WORLD), Ok(sample_world()));
    let names: Vec<_> = FIRST_DICTIONARY.iter().map(|symbol| symbol.name()).collect();
    assert_eq!(crc32fast::hash(&names.join(&b' ')), 0x37041b2c);
}

#[test]
fn sharing_is_kept_and_depth_takes_no_machine_stack() {
    let bytes = encode_value(&doubled(Value::string("leaf"), 200));
    assert!(bytes.len() < 1000);
    let tree = decode_value(&bytes).unwrap();
    assert_eq!(tree.car().identity(), tree.cdr().identity());
    assert!(decode_value(&encode_value(&nested(Value::T))) == Ok(nested(Value::T)));
}

#[test]
fn a_world_brings_the_packages_it_needs_and_repeated_imports_are_small() {
    let mut imports: Vec<_> = (0..500).map(|n| Symbol::acl2(format!("EXPORT-{n}"))).collect();
    imports.extend(Package::ACL2.imports());
    imports.sort();
    let mut world = World::new();
    let mut sizes = Vec::new();
    for n in 0..20 {
        let package = Package::define(format!("CODEC-{n}"), &imports).unwrap();
        world.targets = vec![package.intern(format!("F{n}"))];
        imports.extend(&world.targets);
        let bytes = encode_world(&world);
        assert_eq!(decode_world(&bytes).as_ref(), Ok(&world));
        sizes.push(bytes.len());
    }
    assert!(sizes[0] < 2500 && (sizes[0] + 200..sizes[0] + 600).contains(&sizes[19]), "{sizes:?}");
}

#[test]
fn wrong_input_has_its_error() {
    use DecodeError::*;
    let forged =
        |body: &[u8]| decode_value(&with_checksum(&[b"AIJV\x01", body].concat())).unwrap_err();
    assert_eq!(decode_world(STORED_VALUE), Err(Unrecognized("world")));
    assert_eq!(decode_value(b"AIJV\x03"), Err(Version(3)));
    assert_eq!(forged(b"\x01\x02NO\x00"), UndefinedPackage("NO".into()));
    assert_eq!(forged(b"\x00\xf4\xff\xff\xff\xff\xff\xff\xff\xff\x01"), Damaged("it ends early"));
    assert_eq!(forged(b"\x00\xfd\xff\xff\xff\xff\xff\xff\xff\xff\x01"), Damaged("it ends early"));
    // A list that holds itself, then 2/4, then 1/0.
    assert_eq!(forged(b"\x00\x07\x14\x06"), Damaged("a reference leads nowhere"));
    assert_eq!(forged(b"\x00\x1f\x23\x43"), Damaged("a number is malformed"));
    assert_eq!(forged(b"\x00\x1f\x13\x03"), Damaged("a number is malformed"));
    let conflict = decode_world(&with_checksum(b"AIJW\x01\x01\x04ACL2\x00\x00"));
    assert_eq!(conflict, Err(Package(PackageError::Conflict("ACL2".into()))));
}

#[test]
fn every_cut_and_every_changed_bit_is_noticed() {
    for at in 0..STORED_WORLD.len() {
        assert!(decode_world(&STORED_WORLD[..at]).is_err());
        for bit in 0..8 {
            let mut changed = STORED_WORLD.to_vec();
            changed[at] ^= 1 << bit;
            assert!(decode_world(&changed).is_err());
        }
    }
}

#[test]
fn what_a_forged_checksum_lets_through_is_sound() {
    // Defined first, so that no changed copy can take the package's name.
    sample_world();
    for stored in [STORED_VALUE, STORED_WORLD] {
        for (at, byte) in
            (0..stored.len() - 4).flat_map(|at| (0..=255).step_by(5).map(move |byte| (at, byte)))
        {
            let mut body = stored[..stored.len() - 4].to_vec();
            body[at] = byte;
            if let Ok(value) = decode_value(&with_checksum(&body)) {
                assert_eq!(
                    crate::reader::read_one(value.printed().to_bytes(), Package::ACL2),
                    Ok(value)
                );
            } else if let Ok(world) = decode_world(&with_checksum(&body)) {
                assert_eq!(decode_world(&encode_world(&world)), Ok(world));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn decoding_undoes_encoding(value in values()) {
        let bytes = encode_value(&value);
        let decoded = decode_value(&bytes).unwrap();
        prop_assert_eq!(encode_value(&decoded), bytes);
        prop_assert_eq!(decoded, value);
    }
}

#[test]
fn a_function_keeps_its_stobjs_and_dfs() {
    let mut world = sample_world();
    let first = Definition::clone(&world.definitions()[0]);
    let st = Some(Symbol::acl2("ST"));
    let stobjs = Some(crate::Stobjs { inputs: vec![st], outputs: vec![None, st] });
    let doubles = crate::Doubles { inputs: Vec::new(), outputs: vec![0] };
    world.define(Definition { stobjs, doubles, class: Class::Equation, ..first }).unwrap();
    assert_eq!(decode_world(&encode_world(&world)), Ok(world));
}

#[test]
fn a_signature_has_a_type_for_each_value() {
    let decode = |outputs: &str| {
        let value = read(&format!("(() () () () () ((f (x) 't 0 2 0 x (st) {outputs})))"));
        world::from_value(&value, 100).map(|world| world.definitions()[0].doubles.outputs.clone())
    };
    assert_eq!(decode("(st 1)"), Ok(vec![1]));
    assert!(decode("(st)").is_err());
}
