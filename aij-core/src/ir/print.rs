//! Shows the IR as indented S-expressions, for tests and for `AIJ_DUMP`.

use std::fmt::{self, Display, Formatter};

use once_cell::sync::Lazy;

use super::{Expr, Function, FunctionId, Kind, Op, Var};
use crate::linkage::Version;

impl FunctionId {
    /// Whether `AIJ_DUMP` asks to see each step of this function's compilation.
    pub(crate) fn is_dumped(self) -> bool {
        static WANTED: Lazy<Option<String>> = Lazy::new(|| std::env::var("AIJ_DUMP").ok());
        let name = self.instance.name.name();
        WANTED.as_ref().is_some_and(|wanted| wanted.as_bytes().eq_ignore_ascii_case(name))
    }
}

impl Display for FunctionId {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.instance.name)?;
        if self.instance.version != Version::Exec {
            write!(f, "/{:?}", self.instance.version)?;
        }
        if self.fallback { f.write_str("/fallback") } else { Ok(()) }
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "(function {} ({})", self.id, self.names(&self.params))?;
        self.write_line(f, &self.body, 1)?;
        f.write_str(")")
    }
}

impl Function {
    fn names(&self, vars: &[Var]) -> String {
        let name = |&var: &Var| {
            let name = self.vars[var].name.map(|name| name.to_string().to_lowercase());
            format!("{}.{}", name.unwrap_or_default(), var.index())
        };
        vars.iter().map(name).collect::<Vec<_>>().join(" ")
    }

    fn write_line(&self, f: &mut Formatter<'_>, expr: &Expr, depth: usize) -> fmt::Result {
        write!(f, "\n{}", "  ".repeat(depth.min(40)))?;
        self.write(f, expr, depth)
    }

    fn write(&self, f: &mut Formatter<'_>, expr: &Expr, depth: usize) -> fmt::Result {
        match &expr.kind {
            Kind::Const(value) => return write!(f, "'{}", value.abbreviated()),
            Kind::Var(var) => return f.write_str(&self.names(&[*var])),
            Kind::Op(Op::Native(native), ..) => write!(f, "({native:?}"),
            Kind::Op(Op::Within(range), ..) => write!(f, "(Within[{}, {}]", range.low, range.high),
            Kind::Op(op, ..) => write!(f, "({op:?}"),
            Kind::Call(callee, _) => write!(f, "(call {callee}"),
            Kind::If(_) => write!(f, "(if"),
            Kind::Let(vars, _) => write!(f, "(let ({})", self.names(vars)),
            Kind::Values(_) => write!(f, "(values"),
            Kind::Loop(repeat) => {
                write!(f, "(loop {} ({})", self.names(&[repeat.label]), self.names(&repeat.params))
            }
            Kind::Continue(label, _) => write!(f, "(continue {}", self.names(&[*label])),
            Kind::Fail(..) => write!(f, "(fail"),
        }?;
        for operand in expr.children().take(expr.children().count() - expr.tails().len()) {
            f.write_str(" ")?;
            self.write(f, operand, depth + 2)?;
        }
        let depth = depth + usize::from(!matches!(expr.kind, Kind::Let(..)));
        expr.tails().iter().try_for_each(|tail| self.write_line(f, tail, depth))?;
        f.write_str(")")
    }
}
