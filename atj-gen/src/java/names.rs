//! ATJ's translation of ACL2 names into Java names. Different names never get the same one.

use std::borrow::Cow;
use std::fmt;

use aij_core::{Package, Symbol};
use hashbrown::HashSet;
use once_cell::sync::Lazy;

/// A name that Java accepts for a class, method or variable. It is ASCII.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identifier(Cow<'static, str>);

const RESERVED: &str = "abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends final finally float for goto if implements import \
    instanceof int interface long native new package private protected public return short \
    static strictfp super switch synchronized this throw throws transient try void volatile \
    while _ true false null";

static KEYWORDS: Lazy<HashSet<&str>> = Lazy::new(|| RESERVED.split(' ').collect());

/// The methods of `Object` with no parameters, which a static method may not hide.
const OBJECT_METHODS: &str = "clone finalize getClass hashCode notify notifyAll toString wait";

/// The functions that ATJ names by table.
const FIXED_METHODS: [(&str, &str); 6] = [
    ("BINARY-+", "binary_plus"),
    ("BINARY-*", "binary_star"),
    ("UNARY--", "unary_minus"),
    ("UNARY-/", "unary_slash"),
    ("<", "less_than"),
    ("BAD-ATOM<=", "bad_atom_less_than_or_equal_to"),
];

impl Identifier {
    /// The object whose method is running.
    pub const THIS: Self = Self(Cow::Borrowed("this"));
    /// The constructor of the superclass.
    pub const SUPER: Self = Self(Cow::Borrowed("super"));

    /// `name`, if it is an ASCII identifier and not reserved.
    pub fn new(name: &str) -> Option<Self> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$';
        let valid = name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(allowed);
        (valid && !KEYWORDS.contains(name)).then(|| Self(name.to_owned().into()))
    }

    /// A name that is written in a generator.
    pub fn fixed(name: &'static str) -> Self {
        debug_assert!(Self::new(name).is_some(), "{name} is not an identifier");
        Self(name.into())
    }

    /// This name with letters, digits, `_` or `$` added.
    #[must_use]
    pub fn suffixed(&self, suffix: impl fmt::Display) -> Self {
        Self::new(&format!("{self}{suffix}")).expect("generators add only what a name may hold")
    }

    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Identifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The name of the class for `package`, nested in the class `outer`.
pub fn class(package: Package, outer: &Identifier) -> Identifier {
    // A package's name has no lower case, so it cannot be that of a library class.
    let name = translate(package.name(), |letter| letter);
    let taken = name == outer.as_str() || name.starts_with("MV_");
    distinguish(name, taken)
}

/// What the name of the class for `stobj` starts as. No package's class has a name like it.
///
/// ```
/// use aij_core::Symbol;
/// use atj_gen::java::names;
///
/// assert_eq!(names::stobj_class(Symbol::acl2("MACHINE-STATE")).as_str(), "MachineStateStobj");
/// ```
pub fn stobj_class(stobj: Symbol) -> Identifier {
    let words = stobj.name().split(|&c| c == b'-').filter_map(<[u8]>::split_first);
    let capitalised = words.flat_map(|(first, rest)| {
        [first.to_ascii_uppercase()].into_iter().chain(rest.to_ascii_lowercase())
    });
    distinguish(translate(&capitalised.collect::<Vec<_>>(), |letter| letter) + "Stobj", false)
}

/// `name`, with as many `$`s as make it none of those `taken`, which it then joins.
pub fn unique(mut name: Identifier, taken: &mut HashSet<Identifier>) -> Identifier {
    while !taken.insert(name.clone()) {
        name = name.suffixed("$");
    }
    name
}

/// The name of the method for `function`.
///
/// ```
/// use aij_core::Symbol;
/// use atj_gen::java::names;
///
/// assert_eq!(names::method(Symbol::acl2("SHA-256"), 1).as_str(), "sha_256");
/// assert_eq!(names::method(Symbol::acl2("CHAR<"), 2).as_str(), "char$LT");
/// ```
pub fn method(function: Symbol, arity: usize) -> Identifier {
    if let Some((_, fixed)) = FIXED_METHODS.iter().find(|(name, _)| Symbol::acl2(name) == function)
    {
        return Identifier::fixed(fixed);
    }
    let name = translate(function.name(), swap_case);
    let taken = FIXED_METHODS.iter().any(|(_, fixed)| *fixed == name)
        || (arity == 0 && is_listed(&name, OBJECT_METHODS));
    distinguish(name, taken)
}

/// What the name of a variable for `symbol` starts with. It may be empty or reserved.
pub fn variable(symbol: Symbol) -> String {
    translate(symbol.name(), swap_case)
}

/// Names for a function's `formals`, none of which hides one of the `classes` that its body names.
pub fn parameters(formals: &[Symbol], classes: &[&Identifier]) -> Vec<Identifier> {
    let mut names: Vec<Identifier> = Vec::new();
    for formal in formals {
        let base = variable(*formal);
        let numbered = (1..).map(|index| format!("{base}${index}"));
        let mut candidates = [base.clone()].into_iter().chain(numbered);
        let free = |name: &Identifier| !names.contains(name) && !classes.contains(&name);
        names.extend(candidates.find_map(|name| Identifier::new(&name).filter(free)));
    }
    names
}

/// No translation ends in a `$` of its own after anything but a digit, so adding one is safe.
fn distinguish(name: String, taken: bool) -> Identifier {
    let untouched = Identifier::new(&name).filter(|_| !taken);
    untouched.unwrap_or_else(|| Identifier((name + "$").into()))
}

fn is_listed(name: &str, words: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

fn swap_case(letter: u8) -> u8 {
    letter ^ (b'a' - b'A')
}

fn translate(name: &[u8], case: fn(u8) -> u8) -> String {
    let mut translated = String::new();
    for (index, &c) in name.iter().enumerate() {
        match (c, punctuation(c)) {
            (b'A'..=b'Z' | b'a'..=b'z', _) => translated.push(case(c).into()),
            (b'0'..=b'9', _) if index == 0 => translated.extend(['$', c.into(), '$']),
            (b'0'..=b'9', _) => translated.push(c.into()),
            (b'-', _) => translated.push('_'),
            (_, Some(word)) => translated.extend(["$", word]),
            (_, None) => translated += &format!("$x{c:02X}"),
        }
    }
    translated
}

fn punctuation(c: u8) -> Option<&'static str> {
    const CHARACTERS: &[u8] = b" !\"#$%&'()*+,./:;<=>?@[\\]^_`{|}~";
    const WORDS: &str = "SPACE BANG DQUOTE HASH DOLLAR PCENT AMPER SQUOTE OROUND CROUND STAR PLUS \
        COMMA DOT SLASH COLON SCOLON LT EQ GT QMARK AT OSQUARE BSLASH CSQUARE CARET USCORE BQUOTE \
        OCURLY BAR CCURLY TILDE";
    WORDS.split(' ').nth(CHARACTERS.iter().position(|&listed| listed == c)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn methods_are_named_as_by_atj() {
        for (name, expected) in [
            (&b"BINARY-+"[..], "binary_plus"),
            (b"LESS-THAN", "less_than$"),
            (b"IF", "if$"),
            (b"-", "_$"),
            (b"", "$"),
            (b"mixedCase", "MIXEDcASE"),
            (b"2A->B?_C$", "$2$a_$GTb$QMARK$USCOREc$DOLLAR"),
            (b"~\n\xff", "$TILDE$x0A$xFF"),
            (b"WAIT", "wait"),
        ] {
            assert_eq!(method(Symbol::acl2(name), 1).as_str(), expected);
        }
        assert_eq!(method(Symbol::acl2("WAIT"), 0).as_str(), "wait$");
    }

    #[test]
    fn classes_are_named_as_by_atj() {
        Package::define_standard();
        let outer = Identifier::fixed("OUTER");
        for (name, expected) in
            [("MY-PKG", "MY_PKG"), ("MV-X", "MV_X$"), ("3.D", "$3$$DOTD"), ("OUTER", "OUTER$")]
        {
            assert_eq!(class(Package::define(name, &[]).unwrap(), &outer).as_str(), expected);
        }
    }

    #[test]
    fn parameters_are_distinct_and_hide_nothing() {
        let formals =
            [Symbol::acl2("X"), Symbol::keyword("X"), Symbol::acl2("CLASS"), Symbol::acl2("c")];
        let names = parameters(&formals, &[&Identifier::fixed("C")]);
        let names: Vec<_> = names.iter().map(Identifier::as_str).collect();
        assert_eq!(names, ["x", "x$1", "class$1", "C$1"]);
    }
}
