//! Prints the Java tree. Only this module decides parentheses, escapes, imports and line breaks.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use pretty::{DocAllocator, DocBuilder, RcAllocator};

use super::names::Identifier;
use super::tree::{
    Case, Class, Expression, Field, File, Member, Method, Modifier, Operator, Prefix, Statement,
    Type, Variable,
};

type Layout = DocBuilder<'static, RcAllocator>;

const NEW: &RcAllocator = &RcAllocator;

const WIDTH: usize = 100;
const INDENT: isize = 4;
const CONTINUATION: isize = 8;
/// How many characters of a string literal go on one line.
const STRING_LINE: usize = 76;

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::default();
        for class in &self.classes {
            printer.text.push('\n');
            printer.class(class, 0);
        }
        writeln!(f, "/* {} */", escape_comment(&self.header))?;
        if !self.package.is_empty() {
            let parts: Vec<_> = self.package.iter().map(Identifier::as_str).collect();
            writeln!(f, "\npackage {};", parts.join("."))?;
        }
        if !printer.imports.is_empty() {
            writeln!(f)?;
        }
        for (package, class) in printer.imports {
            writeln!(f, "import {package}.{class};")?;
        }
        f.write_str(&printer.text)
    }
}

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Conditional,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    /// A minus sign, which would read as a subtraction after a cast to a class.
    Negative,
    Cast,
    Primary,
}

#[derive(Default)]
struct Printer {
    imports: BTreeSet<(&'static str, &'static str)>,
    text: String,
}

impl Printer {
    /// Writes member by member, since a layout takes many times the memory of its text.
    fn class(&mut self, class: &Class, indent: isize) {
        let mut head = format!("{}class {}", modifiers(class.modifiers), class.name);
        if let Some(superclass) = &class.extends {
            head += &format!(" extends {}", self.type_name(superclass));
        }
        if class.members.is_empty() {
            return self.write(javadoc(&class.doc) + text(head + " {}"), indent);
        }
        self.write(javadoc(&class.doc) + text(head + " {"), indent);
        for (index, member) in class.members.iter().enumerate() {
            self.text.extend((index > 0).then_some('\n'));
            let layout = match member {
                Member::Field(field) => self.field(field),
                Member::Method(method) => self.method(method),
                Member::Initializer(body) => text("static ") + self.block(body),
                Member::Class(class) => {
                    self.class(class, indent + INDENT);
                    continue;
                }
            };
            self.write(layout, indent + INDENT);
        }
        self.write(text("}"), indent);
    }

    fn write(&mut self, layout: Layout, indent: isize) {
        let layout = text(" ".repeat(indent.unsigned_abs())) + layout.nest(indent);
        layout.render_fmt(WIDTH, &mut self.text).expect("a string takes any text");
        self.text.push('\n');
    }

    fn field(&mut self, field: &Field) -> Layout {
        let mut layout = text(modifiers(field.modifiers) + &self.variable(&field.variable));
        if let Some(value) = &field.value {
            layout = self.assignment(layout, value);
        }
        javadoc(&field.doc) + layout + ";"
    }

    fn method(&mut self, method: &Method) -> Layout {
        let result = method.result.as_ref().map(|result| self.type_name(result) + " ");
        let name = modifiers(method.modifiers) + &result.unwrap_or_default() + method.name.as_str();
        let parameters = method.parameters.iter().map(|variable| text(self.variable(variable)));
        let mut head = text(name) + list("(", parameters.collect(), ")");
        if !method.throws.is_empty() {
            let names: Vec<_> = method.throws.iter().map(|thrown| self.type_name(thrown)).collect();
            head += continued(text(format!("throws {}", names.join(", "))));
        }
        javadoc(&method.doc) + head + " " + self.block(&method.body)
    }

    fn variable(&mut self, Variable(declared, name): &Variable) -> String {
        format!("{} {name}", self.type_name(declared))
    }

    fn type_name(&mut self, named: &Type) -> String {
        match named {
            Type::BuiltIn(name) => (*name).into(),
            Type::Imported(package, name) => {
                let outermost = name.split_once('.').map_or(*name, |(outer, _)| outer);
                self.imports.insert((package, outermost));
                (*name).into()
            }
            Type::Generated(name) => name.to_string(),
            Type::Nested(outer, name) => format!("{outer}.{name}"),
            Type::Generic(class, argument) => {
                format!("{}<{}>", self.type_name(class), self.type_name(argument))
            }
            Type::Array(element) => self.type_name(element) + "[]",
            Type::Variadic(element) => self.type_name(element) + "...",
        }
    }

    fn block(&mut self, statements: &[Statement]) -> Layout {
        braces(statements.iter().map(|statement| self.statement(statement)).collect())
    }

    fn statement(&mut self, statement: &Statement) -> Layout {
        match statement {
            Statement::Evaluate(call) => self.expression(call) + ";",
            Statement::Declare(variable, value) => {
                let declared = text(self.variable(variable));
                self.assignment(declared, value) + ";"
            }
            Statement::DeclareUnset(variable) => text(self.variable(variable) + ";"),
            Statement::Throw(failure) => text("throw ") + self.expression(failure) + ";",
            Statement::Break(label) => jump("break", label.as_ref()),
            Statement::Continue(label) => jump("continue", label.as_ref()),
            Statement::Labeled(label, repeat) => {
                text(format!("{label}:")) + NEW.hardline() + self.statement(repeat)
            }
            Statement::Assign(target, value) => {
                let target = self.expression(target);
                self.assignment(target, value) + ";"
            }
            Statement::Return(value) => text("return ") + self.expression(value) + ";",
            Statement::If(arms, otherwise) => {
                let mut parts: Vec<_> = arms
                    .iter()
                    .map(|(test, then)| {
                        text("if (") + self.expression(test) + ") " + self.block(then)
                    })
                    .collect();
                parts.extend((!otherwise.is_empty()).then(|| self.block(otherwise)));
                join(parts, &text(" else "))
            }
            Statement::Switch(number, cases) => {
                let cases = cases.iter().map(|case| self.case(case)).collect();
                text("switch (") + self.expression(number) + ") " + braces(cases)
            }
            Statement::While(test, body) => {
                text("while (") + self.expression(test) + ") " + self.block(body)
            }
            Statement::Try(body, caught, handler) => {
                let catch = text(format!(" catch ({}) ", self.variable(caught)));
                text("try ") + self.block(body) + catch + self.block(handler)
            }
        }
    }

    fn case(&mut self, Case { number, comment, body }: &Case) -> Layout {
        let mut label = number.map_or_else(|| "default: ".into(), |n| format!("case {n}: "));
        if !comment.is_empty() {
            label += &format!("/* {} */ ", escape_comment(comment));
        }
        text(label) + self.block(body)
    }

    fn assignment(&mut self, target: Layout, value: &Expression) -> Layout {
        target + " =" + continued(self.expression(value))
    }

    fn expression(&mut self, expression: &Expression) -> Layout {
        self.bare(expression).0
    }

    /// `expression`, in parentheses unless it binds as the context `allows`.
    fn operand(&mut self, expression: &Expression, allows: impl Fn(Precedence) -> bool) -> Layout {
        let (layout, precedence) = self.bare(expression);
        if allows(precedence) { layout } else { text("(") + layout + ")" }
    }

    fn owner(&mut self, expression: &Expression) -> Layout {
        self.operand(expression, |precedence| precedence == Precedence::Primary) + "."
    }

    fn bare(&mut self, expression: &Expression) -> (Layout, Precedence) {
        let primary = match expression {
            Expression::Null => text("null"),
            Expression::Int(n) if *n < 0 => return (text(n.to_string()), Precedence::Negative),
            Expression::Int(n) => text(n.to_string()),
            Expression::Long(n) if *n < 0 => return (text(format!("{n}L")), Precedence::Negative),
            Expression::Long(n) => text(format!("{n}L")),
            Expression::Bits(bits) => text(format!("0x{bits:X}L")),
            Expression::Boolean(truth) => text(truth.to_string()),
            Expression::Char(code) => text(match u8::try_from(*code) {
                Ok(byte) => format!("'{}'", escape(byte, b'\'')),
                Err(_) => format!("'\\u{code:04X}'"),
            }),
            Expression::String(bytes) if bytes.len() > STRING_LINE => {
                let lines = bytes.chunks(STRING_LINE).map(string_literal).collect();
                let sum = join(lines, &(NEW.line() + "+ ")).nest(CONTINUATION);
                return (sum.group(), Precedence::Additive);
            }
            Expression::String(bytes) => string_literal(bytes),
            Expression::Name(name) => text(name.to_string()),
            Expression::Class(class) => text(self.type_name(class)),
            Expression::Field(owner, name) => self.owner(owner) + name.to_string(),
            Expression::Call(owner, name, arguments) => {
                let owner = owner.as_ref().map_or_else(|| NEW.nil(), |owner| self.owner(owner));
                let arguments = match &arguments[..] {
                    [lambda @ Expression::Lambda(_)] => text("(") + self.expression(lambda) + ")",
                    _ => list("(", self.expressions(arguments), ")"),
                };
                owner + name.to_string() + arguments
            }
            Expression::New(class, arguments) => {
                let head = text(format!("new {}", self.type_name(class)));
                head + list("(", self.expressions(arguments), ")")
            }
            Expression::NewArray(element, elements) => {
                let head = text(format!("new {}[] ", self.type_name(element)));
                head + list("{", self.expressions(elements), "}")
            }
            Expression::Cast(to, value) => {
                let cast = text(format!("({}) ", self.type_name(to)));
                let value = self.operand(value, |precedence| precedence >= Precedence::Cast);
                return (cast + value, Precedence::Cast);
            }
            Expression::SizedArray(element, length) => {
                text(format!("new {}[", self.type_name(element))) + self.expression(length) + "]"
            }
            Expression::Index(array, index) => {
                // After `new int[n]`, an index would read as a second dimension.
                let is_new =
                    matches!(**array, Expression::SizedArray(..) | Expression::NewArray(..));
                let array = self.operand(array, |level| level == Precedence::Primary && !is_new);
                array + "[" + self.expression(index) + "]"
            }
            Expression::Lambda(body) => {
                let body = match &body[..] {
                    [Statement::Return(value)] => self.expression(value),
                    _ => self.block(body),
                };
                return (text("() -> ") + body, Precedence::Conditional);
            }
            Expression::Conditional(parts) => {
                let [test, then, otherwise] = parts
                    .each_ref()
                    .map(|part| self.operand(part, |level| level > Precedence::Conditional));
                let arms = NEW.line() + "? " + then + NEW.line() + ": " + otherwise;
                return ((test + arms.nest(CONTINUATION)).group(), Precedence::Conditional);
            }
            Expression::InstanceOf(value, class) => {
                let value = self.operand(value, |level| level > Precedence::Relational);
                let test = value + format!(" instanceof {}", self.type_name(class));
                return (test, Precedence::Relational);
            }
            Expression::Unary(operator, value) => {
                let (symbol, level) = match operator {
                    Prefix::Not => ("!", Precedence::Cast),
                    Prefix::Complement => ("~", Precedence::Cast),
                    Prefix::Minus => ("-", Precedence::Negative),
                };
                return (text(symbol) + self.operand(value, |of| of >= Precedence::Cast), level);
            }
            Expression::Binary(left, operator, right) => {
                let (symbol, level) = infix(*operator);
                // Few readers know how the operators on bits rank, or `&&` against `||`.
                let is_clear = |of| match level {
                    Precedence::Or => of > Precedence::And,
                    Precedence::BitOr
                    | Precedence::BitXor
                    | Precedence::BitAnd
                    | Precedence::Shift => of >= Precedence::Negative,
                    _ => of > level,
                };
                let left = self.operand(left, |of| of == level || is_clear(of));
                let right = self.operand(right, is_clear);
                return (left + continued(text(symbol) + " " + right), level);
            }
        };
        (primary, Precedence::Primary)
    }

    fn expressions(&mut self, expressions: &[Expression]) -> Vec<Layout> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }
}

fn infix(operator: Operator) -> (&'static str, Precedence) {
    match operator {
        Operator::Or => ("||", Precedence::Or),
        Operator::And => ("&&", Precedence::And),
        Operator::BitOr => ("|", Precedence::BitOr),
        Operator::BitXor => ("^", Precedence::BitXor),
        Operator::BitAnd => ("&", Precedence::BitAnd),
        Operator::Equal => ("==", Precedence::Equality),
        Operator::NotEqual => ("!=", Precedence::Equality),
        Operator::Less => ("<", Precedence::Relational),
        Operator::LessOrEqual => ("<=", Precedence::Relational),
        Operator::Greater => (">", Precedence::Relational),
        Operator::GreaterOrEqual => (">=", Precedence::Relational),
        Operator::ShiftLeft => ("<<", Precedence::Shift),
        Operator::ShiftRight => (">>", Precedence::Shift),
        Operator::ShiftRightUnsigned => (">>>", Precedence::Shift),
        Operator::Add => ("+", Precedence::Additive),
        Operator::Subtract => ("-", Precedence::Additive),
        Operator::Multiply => ("*", Precedence::Multiplicative),
        Operator::Divide => ("/", Precedence::Multiplicative),
        Operator::Remainder => ("%", Precedence::Multiplicative),
    }
}

fn jump(keyword: &str, label: Option<&Identifier>) -> Layout {
    text(label.map_or_else(|| format!("{keyword};"), |label| format!("{keyword} {label};")))
}

fn text(text: impl Into<Cow<'static, str>>) -> Layout {
    NEW.text(text.into())
}

/// Joins by halves: a layout is freed by recursion, so a long one must not be deep.
fn join(mut parts: Vec<Layout>, separator: &Layout) -> Layout {
    if parts.len() < 2 {
        return parts.pop().unwrap_or_else(|| NEW.nil());
    }
    let second_half = parts.split_off(parts.len() / 2);
    join(parts, separator) + separator.clone() + join(second_half, separator)
}

/// `rest` after a space, or on a line of its own.
fn continued(rest: Layout) -> Layout {
    (NEW.line() + rest).nest(CONTINUATION).group()
}

/// Items after the bracket, else all on the next line, else one to a line.
fn list(open: &'static str, items: Vec<Layout>, close: &'static str) -> Layout {
    if items.is_empty() {
        return text(format!("{open}{close}"));
    }
    let items = join(items, &(text(",") + NEW.line())).group();
    (text(open) + (NEW.line_() + items).nest(CONTINUATION) + text(close)).group()
}

fn braces(lines: Vec<Layout>) -> Layout {
    if lines.is_empty() {
        return text("{}");
    }
    let inside = NEW.hardline() + join(lines, &NEW.hardline());
    text("{") + inside.nest(INDENT) + NEW.hardline() + "}"
}

fn modifiers(modifiers: &[Modifier]) -> String {
    let words = modifiers.iter().map(|modifier| match modifier {
        Modifier::Public => "public ",
        Modifier::Private => "private ",
        Modifier::Static => "static ",
        Modifier::Final => "final ",
    });
    words.collect()
}

fn javadoc(paragraphs: &[String]) -> Layout {
    const LINE: usize = WIDTH - 16;
    let mut lines: Vec<String> = Vec::new();
    for paragraph in paragraphs {
        let mut line = String::new();
        if !lines.is_empty() {
            lines.push(String::new());
            line += "<p>";
        }
        for (index, word) in escape_comment(paragraph).split(' ').enumerate() {
            if index > 0 && line.len() + word.len() >= LINE {
                lines.push(std::mem::take(&mut line));
            } else if index > 0 {
                line.push(' ');
            }
            line += word;
        }
        lines.push(line);
    }
    let comment = match &lines[..] {
        [] => return NEW.nil(),
        [line] => text(format!("/** {line} */")),
        _ => {
            let starred = lines.iter().map(|line| format!(" * {line}").trim_end().to_owned());
            let starred = starred.map(|line| NEW.hardline() + line);
            text("/**") + join(starred.collect(), &NEW.nil()) + NEW.hardline() + " */"
        }
    };
    comment + NEW.hardline()
}

/// Text that can neither end a comment, start a Unicode escape, nor mean anything to Javadoc.
fn escape_comment(comment: &str) -> String {
    let mut escaped = String::new();
    for c in comment.chars() {
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '/' if escaped.ends_with('*') => escaped += "&#47;",
            ' '..='~' if c != '\\' && c != '@' => escaped.push(c),
            _ => escaped += &format!("&#{};", u32::from(c)),
        }
    }
    escaped
}

fn string_literal(bytes: &[u8]) -> Layout {
    let characters: String = bytes.iter().map(|&byte| escape(byte, b'"')).collect();
    text(format!("\"{characters}\""))
}

/// A character of a literal that `quote` delimits.
fn escape(byte: u8, quote: u8) -> String {
    match byte {
        _ if byte == quote || byte == b'\\' => format!("\\{}", char::from(byte)),
        b'\n' => "\\n".into(),
        b' '..=b'~' => char::from(byte).into(),
        // Not `\u`: Java expands those first, so one for a newline would end the line.
        _ => format!("\\{byte:03o}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(expression: &Expression, expected: &str) {
        assert_eq!(Printer::default().expression(expression).pretty(WIDTH).to_string(), expected);
    }

    #[test]
    fn parentheses_follow_precedence_and_associativity() {
        let sum = || Expression::Int(1).binary(Operator::Add, Expression::Int(2));
        let object = || Type::BuiltIn("Object");
        check(&sum().binary(Operator::Add, sum()), "1 + 2 + (1 + 2)");
        check(&sum().binary(Operator::Equal, sum()), "1 + 2 == 1 + 2");
        check(&sum().cast(object()).call("hashCode", []), "((Object) (1 + 2)).hashCode()");
        check(&Expression::Int(-1).cast(object()), "(Object) (-1)");
    }

    #[test]
    fn a_string_is_escaped_and_stays_one_operand_when_split() {
        check(&Expression::string(b"\"\\u000a\n\r\xff1"), r#""\"\\u000a\n\015\3771""#);
        let line = "x".repeat(STRING_LINE);
        let call = Expression::string(format!("{line}y")).call("length", []);
        check(&call, &format!("(\"{line}\" + \"y\").length()"));
    }

    #[test]
    fn a_comment_cannot_be_ended_from_inside() {
        let escaped = escape_comment("a*/ \\u000a\n@deprecated <é>");
        assert_eq!(escaped, "a*&#47; &#92;u000a&#10;&#64;deprecated &lt;&#233;&gt;");
    }
}
