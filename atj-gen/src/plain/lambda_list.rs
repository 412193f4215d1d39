//! The lambda lists of macros, and how a call's arguments are matched with one.

use aij_core::{Symbol, Value};

use super::declare;
use super::problem::{Outcome, Problem};
use super::syntax::{
    counted, elements, exactly, keyword_name, keyword_pairs, name_of, show, unquote,
};

/// `(&whole w required ... &optional ... &rest r &key ... &allow-other-keys)`, each part optional.
#[derive(Default)]
pub(super) struct LambdaList {
    /// Every variable, in the order in which [`bind`](Self::bind) gives values.
    pub(super) variables: Vec<Symbol>,
    has_whole: bool,
    required: usize,
    optional: Vec<Optional>,
    has_rest: bool,
    keys: Option<Vec<(Symbol, Optional)>>,
    allows_other_keys: bool,
}

/// A parameter that a call may leave out.
struct Optional {
    default: Value,
    /// Whether a second variable says if the argument was given.
    has_flag: bool,
}

impl LambdaList {
    pub(super) fn parse(list: &Value) -> Outcome<Self> {
        let mut parsed = Self::default();
        let mut names = Vec::new();
        let well_formed = elements(list).and_then(|items| parsed.add_sections(&items, &mut names));
        well_formed.ok_or_else(|| {
            Problem::invalid(format!("{} is not a macro's lambda list", show(list.clone())))
                .help(
                    "the order is `&whole`, required variables, `&optional`, `&rest` or `&body`, \
                     `&key`, `&allow-other-keys`; a default is quoted, as in `(size '10)`",
                )
                .within(list)
        })?;
        parsed.variables = declare::distinct_variables(names).map_err(|p| p.within(list))?;
        Ok(parsed)
    }

    fn add_sections<'f>(
        &mut self,
        mut items: &[&'f Value],
        names: &mut Vec<&'f Value>,
    ) -> Option<()> {
        if let [marker, name, rest @ ..] = items
            && name_of(marker) == "&WHOLE"
        {
            self.has_whole = true;
            names.push(name);
            items = rest;
        }
        let required = take_parameters(&mut items);
        self.required = required.len();
        names.extend(required);
        for item in take_section(&mut items, "&OPTIONAL").unwrap_or_default() {
            let (name, flag, optional) = Optional::parse(item)?;
            names.extend([name].into_iter().chain(flag));
            self.optional.push(optional);
        }
        let rest = take_section(&mut items, "&REST").or_else(|| take_section(&mut items, "&BODY"));
        if let Some(section) = rest {
            let [name] = section else { return None };
            self.has_rest = true;
            names.push(name);
        }
        if let Some(section) = take_section(&mut items, "&KEY") {
            let keys = self.keys.insert(Vec::new());
            for item in section {
                let (name, flag, optional) = Optional::parse(item)?;
                let (key, name) = match exactly(name) {
                    Some([key, name]) => (key.as_symbol().filter(|key| key.is_keyword())?, name),
                    None => (Symbol::keyword(name.as_symbol()?.name()), name),
                };
                names.extend([name].into_iter().chain(flag));
                keys.push((key, optional));
            }
            if let [marker] = items
                && name_of(marker) == "&ALLOW-OTHER-KEYS"
            {
                self.allows_other_keys = true;
                items = &[];
            }
        }
        items.is_empty().then_some(())
    }

    /// The value of each variable in the macro call `form`, which is a true list.
    pub(super) fn bind(&self, form: &Value) -> Outcome<Vec<Value>> {
        let mut values = Vec::with_capacity(self.variables.len());
        values.extend(self.has_whole.then(|| form.clone()));
        let mut arguments = form.cdr().iter();
        for _ in 0..self.required {
            values.push(arguments.next().ok_or_else(|| self.wrong_count(form))?.clone());
        }
        self.optional.iter().for_each(|optional| optional.bind(arguments.next(), &mut values));
        let rest = arguments.rest();
        values.extend(self.has_rest.then(|| rest.clone()));
        match &self.keys {
            Some(keys) => self.bind_keys(keys, form.car(), rest, &mut values)?,
            None if !self.has_rest && !rest.is_nil() => return Err(self.wrong_count(form)),
            None => {}
        }
        Ok(values)
    }

    fn bind_keys(
        &self,
        keys: &[(Symbol, Optional)],
        name: &Value,
        rest: &Value,
        values: &mut Vec<Value>,
    ) -> Outcome<()> {
        let refuse = |complaint: String| {
            let known: Vec<_> = keys.iter().map(|&(key, _)| show(key)).collect();
            Problem::invalid(format!("{} {complaint}", show(name.clone())))
                .help(format!("its keywords are {}", known.join(", ")))
        };
        let mut pairs = keyword_pairs(rest).ok_or_else(|| {
            refuse(format!("needs keywords and values in place of {}", show(rest.clone())))
        })?;
        let permission = pairs.iter().find(|(key, _)| keyword_name(key) == "ALLOW-OTHER-KEYS");
        let allows_others = self.allows_other_keys || permission.is_some_and(|(_, v)| !v.is_nil());
        for (key, optional) in keys {
            let mut given = pairs.extract_if(.., |(given, _)| given.as_symbol() == Some(*key));
            optional.bind(given.next().map(|(_, value)| value), values);
            if given.next().is_some() {
                return Err(refuse(format!("is given {} twice", show(*key))));
            }
        }
        match pairs.iter().find(|(key, _)| keyword_name(key) != "ALLOW-OTHER-KEYS") {
            Some(&(key, _)) if !allows_others => {
                Err(refuse(format!("does not take the keyword {}", show(key.clone()))))
            }
            _ => Ok(()),
        }
    }

    fn wrong_count(&self, form: &Value) -> Problem {
        let most = self.required + self.optional.len();
        let takes = if self.has_rest || self.keys.is_some() {
            format!("at least {}", counted(self.required, "argument"))
        } else if most > self.required {
            format!("{} to {}", self.required, counted(most, "argument"))
        } else {
            counted(most, "argument")
        };
        let (name, found) = (show(form.car().clone()), form.cdr().iter().count());
        Problem::invalid(format!("{name} takes {takes}, but is given {found}"))
            .help("check the parentheses around the arguments")
    }
}

impl Optional {
    /// The name and flag of `name`, `(name)`, `(name 'default)` or `(name 'default flag)`.
    fn parse(item: &Value) -> Option<(&Value, Option<&Value>, Self)> {
        let parts = if item.as_cons().is_some() { elements(item)? } else { vec![item] };
        let default = parts.get(1).map_or(Some(Value::NIL), |form| unquote(form).cloned())?;
        let flag = parts.get(2).copied();
        (parts.len() <= 3).then(|| (parts[0], flag, Self { default, has_flag: flag.is_some() }))
    }

    fn bind(&self, argument: Option<&Value>, values: &mut Vec<Value>) {
        values.push(argument.unwrap_or(&self.default).clone());
        values.extend(self.has_flag.then(|| argument.is_some().into()));
    }
}

/// Takes the items before the next marker, such as `&key`.
fn take_parameters<'a, 'f>(items: &mut &'a [&'f Value]) -> &'a [&'f Value] {
    let end = items.iter().position(|item| name_of(item).starts_with('&'));
    let (parameters, rest) = items.split_at(end.unwrap_or(items.len()));
    *items = rest;
    parameters
}

/// Takes `marker` and the parameters after it, if it comes next.
fn take_section<'a, 'f>(items: &mut &'a [&'f Value], marker: &str) -> Option<&'a [&'f Value]> {
    (name_of(items.first()?) == marker).then(|| {
        *items = &items[1..];
        take_parameters(items)
    })
}
