//! Public methods, which check their arguments and have the runtime run their bodies.

use aij_core::{Definition, Kinds};

use super::{Block, Context, Emitter, MAX_CAPTURED, is_packed, slots};
use crate::java::class::{self, VALUE};
use crate::java::tree::{self, Expression, Operator, Statement, Type, Variable};
use crate::shallow::program::Role;
use crate::shallow::rep::Rep;
use crate::shallow::runtime::{CALL, OBJECT};
use crate::shallow::{Signature, interface};

impl Context<'_> {
    /// The public method at `index`, whose function has this `definition`.
    pub fn entry(&mut self, index: usize, definition: &Definition, throws: bool) -> tree::Method {
        let method = &self.program.methods[index];
        let Role::Entry { signature } = &method.role else {
            unreachable!("the caller has an entry")
        };
        let result = self.result_type(&method.results, true);
        // A call that changes its arguments cannot be run again after an overflow.
        let runner = match self.stack.is_deep(index) {
            false => self.needs_runner[index].then_some("onThisStack"),
            true if signature.outputs.iter().any(|it| it.updates.is_some()) => Some("onThisStack"),
            true if definition.stobjs.is_some() => Some("onLargeStack"),
            true => Some("withEnoughStack"),
        };
        let (parameters, mut body) = Emitter::new(self, index).entry(signature, runner);
        if throws {
            body = interface::throwing_checked(body);
        }
        class::public_method(definition, throws, parameters, result, body)
    }
}

impl Emitter<'_, '_> {
    /// `runner` is the method of `LispCall` that runs the body, if it needs one.
    fn entry(
        mut self,
        signature: &Signature,
        runner: Option<&'static str>,
    ) -> (Vec<Variable>, Block) {
        let mut block = Block::new();
        let parameters = self.parameters(VALUE, &mut block);
        let has_runtime = !self.program.declarations.no_aij_types;
        if has_runtime {
            self.check_arguments(&parameters, &mut block);
        }
        self.check_distinct_arrays(signature, &mut block);
        let Some(runner) = runner.filter(|_| has_runtime) else {
            block.extend(self.body());
            return (parameters, block);
        };
        let mut body = Block::new();
        if slots(self.method) > MAX_CAPTURED {
            let all = Variable(OBJECT.array(), self.fresh("captured"));
            let each = self.method.params.iter().map(|&param| self.variable(param).code).collect();
            block.push(Statement::Declare(all.clone(), Expression::NewArray(OBJECT, each)));
            self.take_out(&all, false, &mut body);
        }
        body.extend(self.body());
        let (Context { interface, options, .. }, code) = (&self.context, Expression::Lambda(body));
        let call = interface::run(*interface, self.method.function, runner, code, options);
        block.push(Statement::Return(call));
        (parameters, block)
    }

    /// A write to an array must not change another parameter.
    fn check_distinct_arrays(&mut self, signature: &Signature, block: &mut Block) {
        let Signature { inputs, outputs } = signature;
        let is_written = |index| outputs.iter().any(|output| output.updates == Some(index));
        let pairs =
            (0..inputs.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        for pair in pairs.filter(|&[first, second]| inputs[first] == inputs[second]) {
            if !pair.into_iter().any(is_written) {
                continue;
            }
            let [first, second] = pair.map(|index| self.variable(self.method.params[index]).code);
            let message = format!(
                "arguments {} and {} of {} are the same array, and it writes to one of them",
                pair[0] + 1,
                pair[1] + 1,
                self.method.function
            );
            let message = Expression::string(message.chars().map(|c| c as u8).collect::<Vec<_>>());
            let exception =
                Expression::New(Type::BuiltIn("IllegalArgumentException"), vec![message]);
            let arm = (first.binary(Operator::Equal, second), vec![Statement::Throw(exception)]);
            block.push(Statement::If(vec![arm], Block::new()));
        }
    }

    fn check_arguments(&mut self, parameters: &[Variable], block: &mut Block) {
        let checked: Vec<_> = match is_packed(self.method) {
            true => {
                let function = class::make_symbol(self.method.function);
                let check =
                    [function, Expression::count(self.method.params.len()), parameters[0].get()];
                block.insert(0, Statement::Evaluate(CALL.call("checkArguments", check)));
                vec![parameters[0].get().cast(OBJECT.array())]
            }
            false => {
                let is_reference = |variable: &&Variable| !matches!(variable.0, Type::BuiltIn(name) if name != "String");
                parameters.iter().filter(is_reference).map(Variable::get).collect()
            }
        };
        if !checked.is_empty() {
            block.push(Statement::Evaluate(CALL.call("checkNotNull", checked)));
        }
        // Making the ACL2 value checks that each character has 8 bits.
        for &param in &self.method.params {
            let given = self.variable(param);
            if given.rep == Rep::Char {
                let character = self.convert(given, Rep::Object(Kinds::CHARACTER));
                block.push(Statement::Evaluate(character.code));
            } else if given.rep == Rep::Text {
                let string = self.convert(given, Rep::VALUE);
                self.declare(param, Rep::VALUE, Some(string.code), block);
            }
        }
    }
}
