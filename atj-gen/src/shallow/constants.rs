//! Quoted constants, as static fields.
//!
//! A short constant is written as ACL2 prints it. Long ones go into one table of data, with their
//! sharing, so no size or depth meets a limit of class files.

use aij_core::{Native, Symbol, Value, View, codec};
use hashbrown::HashMap;

use super::runtime::{CALL, CASE, LISP};
use crate::java::class::{self, FUNCTION, VALUE};
use crate::java::names::Identifier;
use crate::java::options::CONSTANTS_CLASS;
use crate::java::tree::Modifier::{Final, Private, Static};
use crate::java::tree::{Class, Expression, Field, Member, Statement, Type, Variable};

/// The layout of the table, which `Lisp.constants` checks.
const TABLE_VERSION: i32 = 1;
/// A class's initialiser has room for about 3,000.
const FIELDS_IN_A_CLASS: usize = 2000;
/// About how many characters a short constant prints as.
const SHORT: usize = 400;
const LONGEST_NAME: usize = 32;

/// The fields that a class needs so far. Each is made on its first use.
#[derive(Default)]
pub struct Constants {
    fields: Vec<Field>,
    short: HashMap<Value, Expression>,
    /// By identity. `table` keeps them alive.
    long: HashMap<u64, Expression>,
    natives: HashMap<Native, Expression>,
    table: Vec<Value>,
    name_counts: HashMap<String, usize>,
}

impl Constants {
    /// The field for `value`, an `Acl2Value`. If the field is new, `hint` or the value names it.
    pub fn value(&mut self, value: &Value, hint: Option<&str>) -> Expression {
        let is_short = is_short(value);
        let known = if is_short { self.short.get(value) } else { self.long.get(&value.identity()) };
        if let Some(field) = known {
            return field.clone();
        }
        let name = hint.map_or_else(|| suggested_name(value), str::to_owned);
        if is_short {
            let text = Expression::string(value.printed().to_bytes());
            let field = self.add(&name, VALUE, LISP.call("constant", [text]), Vec::new());
            self.short.insert(value.clone(), field.clone());
            return field;
        }
        let table = Type::Generated(class_name(0)).field("table");
        let element = table.index(Expression::count(self.table.len()));
        let field = self.add(&name, VALUE, element, vec![value.abbreviated().to_string()]);
        self.long.insert(value.identity(), field.clone());
        self.table.push(value.clone());
        field
    }

    /// The field for a native that runs in the native library.
    pub fn native(&mut self, native: Native) -> Expression {
        if let Some(field) = self.natives.get(&native) {
            return field.clone();
        }
        let name = native.symbol().name();
        let function = CALL.call("nativeFunction", [Expression::string(name)]);
        let field = self.add(&String::from_utf8_lossy(name), FUNCTION, function, Vec::new());
        self.natives.insert(native, field.clone());
        field
    }

    /// The field for the table of a `case` whose arms have these lists of keys.
    pub fn case(&mut self, keys: &[Value]) -> Expression {
        let keys = self.value(&Value::list(keys.iter().cloned()), Some("KEYS"));
        self.add("CASE", CASE, CASE.call("of", [keys]), Vec::new())
    }

    fn add(&mut self, wish: &str, ty: Type, value: Expression, doc: Vec<String>) -> Expression {
        // With no lower case, a name hides no class that an initialiser uses.
        let words =
            wish.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut base = words.collect::<Vec<_>>().join("_").to_ascii_uppercase();
        base.truncate(LONGEST_NAME);
        if !base.starts_with(|c: char| c.is_ascii_alphabetic()) {
            base.insert_str(0, "SYMBOL");
        }
        let count = self.name_counts.entry_ref(base.as_str()).or_default();
        *count += 1;
        let name = if *count == 1 { base } else { format!("{base}${count}") };
        let name = Identifier::new(&name).expect("no keyword is in upper case");
        let owner = Type::Generated(class_name(self.fields.len() / FIELDS_IN_A_CLASS));
        let variable = Variable(ty, name.clone());
        self.fields.push(Field { doc, modifiers: &[Static, Final], variable, value: Some(value) });
        Expression::Class(owner).field(name)
    }

    /// The classes of the fields, which run `first` before they make any. Each has an `initialize`.
    pub fn classes(self, first: &Statement) -> Vec<Class> {
        let table = (!self.table.is_empty()).then(|| Field {
            doc: Vec::new(),
            modifiers: &[Static, Final],
            variable: Variable::new(VALUE.array(), "table"),
            value: Some(LISP.call("constants", class::chunks(&encode(&self.table)))),
        });
        let classes = self.fields.chunks(FIELDS_IN_A_CLASS).enumerate().map(|(index, fields)| {
            let name = class_name(index);
            let fields = table.iter().filter(|_| index == 0).chain(fields).cloned();
            let members = [Member::Initializer(vec![first.clone()])]
                .into_iter()
                .chain(fields.map(Member::Field))
                .chain([class::private_constructor(&name), super::layout::loader()]);
            let doc = vec!["Quoted constants, and natives that the native library runs.".into()];
            let modifiers = &[Private, Static, Final];
            Class { doc, modifiers, name, extends: None, members: members.collect() }
        });
        classes.collect()
    }
}

fn class_name(index: usize) -> Identifier {
    let name = Identifier::fixed(CONSTANTS_CLASS);
    if index == 0 { name } else { name.suffixed(index + 1) }
}

fn is_short(value: &Value) -> bool {
    let (mut size, mut pending) = (0, vec![value]);
    while size <= SHORT
        && let Some(part) = pending.pop()
    {
        size += match part.view() {
            View::Cons(car, cdr) => {
                pending.extend([car, cdr]);
                3
            }
            View::String(bytes) => bytes.len(),
            View::Symbol(symbol) => symbol.name().len() + symbol.package().name().len() / 8,
            View::Fixnum(_) | View::Character(_) => 1,
            View::Bignum(n) => usize::try_from(n.bits() / 3).unwrap_or(SHORT + 1),
            View::Ratio(_) | View::Complex(_) => codec::encode_value(part).len(),
            View::Array(_) => unreachable!("no constant is mutable"),
        };
    }
    size <= SHORT
}

fn suggested_name(value: &Value) -> String {
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    match value.view() {
        View::Symbol(symbol) => text(symbol.name()),
        View::String(bytes) => format!("STRING {}", text(&bytes[..bytes.len().min(16)])),
        View::Character(code) => format!("CHARACTER {code}"),
        View::Fixnum(n) if n < 0 => format!("MINUS {n}"),
        View::Fixnum(n) => format!("INTEGER {n}"),
        View::Bignum(_) | View::Ratio(_) | View::Complex(_) => "NUMBER".into(),
        View::Array(_) => unreachable!("no constant is mutable"),
        View::Cons(car, _) => match car.as_symbol().map(Symbol::name) {
            Some(name) => format!("LIST {}", text(name)),
            None => "LIST".into(),
        },
    }
}

/// The table that `Lisp.constants` reads. It is flat, so that Java needs no recursion, and gets
/// each shared part once.
fn encode(constants: &[Value]) -> Vec<u8> {
    let mut parts = Vec::new();
    let mut positions: HashMap<u64, usize> = HashMap::new();
    let mut pending: Vec<&Value> = constants.iter().rev().collect();
    while let Some(value) = pending.pop() {
        let position = |part: &Value| positions.get(&part.identity()).map(|&at| Value::from(at));
        if position(value).is_some() {
            continue;
        }
        parts.push(match value.as_cons() {
            None => value.clone(),
            Some((car, cdr)) if let Some((car, cdr)) = position(car).zip(position(cdr)) => {
                Value::cons(car, cdr)
            }
            Some((car, cdr)) => {
                pending.extend([value, cdr, car]);
                continue;
            }
        });
        positions.insert(value.identity(), parts.len() - 1);
    }
    let roots = Value::list(constants.iter().map(|root| positions[&root.identity()].into()));
    codec::encode_value(&Value::list([TABLE_VERSION.into(), roots].into_iter().chain(parts)))
}
