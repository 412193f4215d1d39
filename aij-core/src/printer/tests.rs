use std::io;

use num_bigint::BigInt;
use proptest::prelude::*;

use crate::testing::{doubled, nested, read, seeded, values};
use crate::{Package, Symbol, Value, reader};

#[test]
fn what_acl2_prints_is_printed_again() {
    for text in [
        r#"(1 -2/3 #C(1/2 -3) 18446744073709551616 "a\"b\\" NIL T :K . END)"#,
        r"(#\a #\( #\Space #\Newline #\Tab #\Page #\Rubout #\Return)",
        r"('X ''(A) (QUOTE) (QUOTE A B) (QUOTE . A) (A QUOTE B) (FUNCTION F))",
        r"(|| |a| |A B| |A#| |A:B| |\|\\| |.| |...| A.B :|| :|1|)",
        r"(|1| |+1| |1E| |1/2/3| |1.2.3| |^1| |1A2B| 1+ 1- + - +A 1AB /1 _ 1*)",
    ] {
        assert_eq!(read(text).to_string(), text);
    }
}

#[test]
fn a_symbol_has_its_package_unless_the_current_one_holds_it() {
    let imports = [Symbol::acl2("IMPORTED"), Symbol::CAR];
    let package = Package::define("1 PRINTER", &imports).unwrap();
    let symbols = read("(imported other car cdr :k |1 PRINTER|::own)");
    assert_eq!(symbols.to_string(), "(IMPORTED OTHER CAR CDR :K |1 PRINTER|::OWN)");
    let inside = symbols.printed().in_package(package).to_string();
    assert_eq!(inside, "(IMPORTED ACL2::OTHER CAR COMMON-LISP::CDR :K OWN)");
}

#[test]
fn high_characters_are_bytes_or_latin_1() {
    let string = Value::string([0xc3, 0xa9]);
    assert_eq!(string.printed().to_bytes(), [b'"', 0xc3, 0xa9, b'"']);
    assert_eq!(string.to_string(), "\"Ã©\"");
}

#[test]
fn abbreviations_are_short() {
    let long = Value::list((0..100).map(Value::from));
    assert!(long.abbreviated().to_string().ends_with(" 22 23 ...)"));
    for huge in [doubled(Value::T, 200), nested(Value::T), Value::string(vec![b'x'; 1 << 20])] {
        assert_eq!(huge.abbreviated().to_string().len(), 603);
    }
    let power = Value::from(BigInt::from(1) << 100_000_000);
    assert_eq!(power.abbreviated().to_string(), "#<integer of 100000001 bits>");
}

#[test]
fn a_huge_tree_streams_and_a_deep_one_takes_no_machine_stack() {
    let mut page = [0; 4096];
    let full = doubled(Value::T, 200).printed().write_to(&mut page[..]).unwrap_err();
    assert_eq!(full.kind(), io::ErrorKind::WriteZero);
    assert_eq!(&page[198..210], b"((T . T) T .");
    assert_eq!(nested(Value::T).printed().to_bytes().len(), 2_000_001);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn the_reader_undoes_the_printer(value in values()) {
        for package in [Package::ACL2, Package::KEYWORD] {
            let text = value.printed().in_package(package).to_bytes();
            prop_assert_eq!(reader::read_one(text, package), Ok(value.clone()));
        }
    }
}
