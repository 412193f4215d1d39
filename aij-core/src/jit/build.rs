//! Builds the [`Graph`] of a function.
//!
//! Each expression is told where its value goes, so a test becomes jumps and never a boolean.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Surroundings;
use super::graph::*;
use super::shape::{self, Cases, PassCost};
use crate::ir::{Expr, Field, Function, FunctionId, Kind, Loop, Op, Type, Var};
use crate::value::word::{self, Word};
use crate::{Kinds, Native, Symbol, heap};

/// The most conses that one instruction makes.
const LARGEST_ALLOCATION: usize = 64;
/// How deep operands nest before they are evaluated out of order.
const DEEPEST_IN_ORDER: usize = 16;

pub(super) fn build<'f>(function: &'f Function, callees: &Surroundings) -> Graph<'f> {
    let mut builder = Builder {
        graph: Graph { registers: Vec::new(), blocks: Vec::new(), order: Vec::new(), slots: 0 },
        function,
        callees,
        variables: vec![None; function.vars.count()],
        loops: Vec::new(),
        cdr_of: HashMap::new(),
        walked: HashMap::new(),
        current: None,
        progress: Vec::new(),
        nesting: 0,
    };
    let entry = builder.block(&[]);
    for &param in &function.params {
        let reg = builder.register(Type::ANY, false);
        builder.graph.blocks[entry].params.push(reg);
        builder.variables[param.index()] = Some(builder.read(reg));
    }
    builder.graph.blocks[entry].predecessors = 1;
    builder.start(entry);
    let allocates = function.body.contains(&shape::allocates);
    if allocates || function.body.contains(&|expr| matches!(expr.kind, Kind::Call(..))) {
        builder.poll(function.id.instance.name, allocates);
    }
    builder.deliver(&function.body, Destination::Return);
    builder.graph
}

#[derive(Clone, Copy)]
enum Destination {
    Return,
    /// The parameters of this block.
    Block(BlockId),
    /// The first block unless the value is `NIL`.
    Test(BlockId, BlockId),
}

/// What may have happened on the way to a place. Returning from deep recursion passes no function
/// entry, so a function that makes large atoms after a call polls before it returns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    NoCall,
    Called,
    AllocatedAfterCall,
}

struct Builder<'f, 'c> {
    graph: Graph<'f>,
    function: &'f Function,
    callees: &'c Surroundings<'c>,
    variables: Vec<Option<Operand>>,
    /// Each enclosing loop, with its first block.
    loops: Vec<(&'f Loop, BlockId, PassCost)>,
    /// For the registers that hold the cdr of a cons, that cons.
    cdr_of: HashMap<Reg, Reg>,
    /// For the first block of a loop, the parameter that is the list it walks.
    walked: HashMap<BlockId, usize>,
    /// `None` in code that control cannot reach.
    current: Option<BlockId>,
    progress: Vec<Progress>,
    /// How many lists of operands are being evaluated.
    nesting: usize,
}

impl<'f> Builder<'f, '_> {
    fn deliver(&mut self, expr: &'f Expr, destination: Destination) {
        if self.current.is_none() {
            return;
        }
        match (&expr.kind, destination) {
            (Kind::Let(vars, parts), _) => {
                self.bind(vars, &parts[0]);
                self.deliver(&parts[1], destination);
            }
            (Kind::If(parts), Destination::Test(..)) => self.branch(expr, parts, destination),
            (Kind::If(parts), _) if !shape::is_selection(parts) => {
                self.branch(expr, parts, destination)
            }
            (Kind::Loop(repeat), _) => self.repeat(repeat, destination),
            (Kind::Continue(label, arguments), _) => {
                let target = self.loops.iter().rfind(|(repeat, ..)| repeat.label == *label);
                let &(_, header, cost) = target.expect("a `Continue` is inside its loop");
                let values = self.operands(arguments);
                if !cost.is_slight || !self.walks_a_list(header, &values) {
                    let origin =
                        self.function.vars[*label].name.expect("a label has its function's name");
                    self.poll(origin, cost.allocates);
                }
                self.jump(header, values);
            }
            (Kind::Fail(failure, operands), _) => {
                let operands = self.operands(operands);
                self.finish(Exit::Fail(failure, operands));
            }
            (Kind::Call(callee, arguments), Destination::Return) => {
                let arguments = self.operands(arguments);
                self.finish(Exit::TailCall(*callee, arguments));
            }
            (Kind::Op(op, operands, origin), Destination::Test(yes, no)) if shape::is_test(*op) => {
                let test =
                    Operation { op: *op, operands: self.operands(operands), origin: *origin };
                self.finish(Exit::Branch(test, Box::new([edge(yes), edge(no)])));
            }
            (Kind::Op(op, ..), _) if shape::is_test(*op) => {
                let arms = [self.block(&[]), self.block(&[])];
                self.deliver(expr, Destination::Test(arms[0], arms[1]));
                for (arm, truth) in arms.into_iter().zip([word::T, word::NIL]) {
                    self.start(arm);
                    self.send(SmallVec::from([constant(truth, Kinds::BOOLEAN)]), destination);
                }
            }
            (Kind::Values(values), _) => {
                let values = self.operands(values);
                self.send(values, destination);
            }
            (Kind::Call(callee, arguments), _) => {
                let types = vec![Type::ANY; self.callees.outputs(*callee)];
                let types = if types.len() == 1 { &[expr.ty] } else { &types[..] };
                let values = self.call(*callee, arguments, types);
                self.send(values, destination);
            }
            (Kind::Const(_) | Kind::Var(_) | Kind::Op(..) | Kind::If(_), _) => {
                let value = self.value(expr);
                self.send(SmallVec::from([value]), destination);
            }
        }
    }

    fn send(&mut self, values: Operands, destination: Destination) {
        match destination {
            Destination::Return => {
                if self.current.is_some_and(|at| self.progress[at] == Progress::AllocatedAfterCall)
                {
                    self.poll(self.function.id.instance.name, true);
                }
                self.finish(Exit::Return(values));
            }
            Destination::Block(block) => self.jump(block, values),
            Destination::Test(yes, no) => match values[0].source {
                Source::Constant(word::NIL) => self.jump(no, Operands::new()),
                Source::Reg(_) if values[0].ty.may_be(Kinds::NIL) => {
                    let operands = SmallVec::from([values[0], constant(word::NIL, Kinds::NIL)]);
                    let test =
                        Operation { op: Native::Equal.into(), operands, origin: Symbol::NIL };
                    self.finish(Exit::Branch(test, Box::new([edge(no), edge(yes)])));
                }
                _ => self.jump(yes, Operands::new()),
            },
        }
    }

    fn value(&mut self, expr: &'f Expr) -> Operand {
        if self.current.is_none() {
            return constant(word::NIL, Kinds::NIL);
        }
        match &expr.kind {
            Kind::Const(value) => constant(value.as_ref().word(), expr.ty),
            Kind::Var(var) => {
                let bound = self.variables[var.index()].expect("a variable is used in its scope");
                Operand { ty: bound.ty.meet(expr.ty), ..bound }
            }
            Kind::Op(op, operands, origin) if !shape::is_test(*op) => {
                let operands = self.operands(operands);
                self.compute(expr, Operation { op: *op, operands, origin: *origin })
            }
            Kind::If(parts) if shape::is_selection(parts) => {
                let Kind::Op(op, operands, origin) = &parts[0].kind else {
                    unreachable!("it is a test")
                };
                let test =
                    Operation { op: *op, operands: self.operands(operands), origin: *origin };
                let choices = [self.value(&parts[1]), self.value(&parts[2])];
                let result = self.register(expr.ty, false);
                self.push(Instruction::Select(result, test, choices));
                self.read(result)
            }
            Kind::Let(vars, parts) => {
                self.bind(vars, &parts[0]);
                self.value(&parts[1])
            }
            _ => self.values(expr, &[expr.ty])[0],
        }
    }

    fn values(&mut self, expr: &'f Expr, types: &[Type]) -> Operands {
        if let Kind::Call(callee, arguments) = &expr.kind {
            return self.call(*callee, arguments, types);
        }
        let join = self.block(types);
        self.deliver(expr, Destination::Block(join));
        self.start(join);
        self.graph.blocks[join].params.iter().map(|&reg| self.read(reg)).collect()
    }

    fn operands(&mut self, exprs: &'f [Expr]) -> Operands {
        // In a very long sum or list, cheap operands wait, or all would be live at once.
        let is_crowded = self.nesting > DEEPEST_IN_ORDER;
        let waits = |expr: &Expr| is_crowded && expr.is_small_and_pure();
        self.nesting += 1;
        let early: SmallVec<_, 2> =
            exprs.iter().map(|expr| (!waits(expr)).then(|| self.value(expr))).collect();
        self.nesting -= 1;
        exprs
            .iter()
            .zip(early)
            .map(|(expr, early)| early.unwrap_or_else(|| self.value(expr)))
            .collect()
    }

    fn bind(&mut self, vars: &[Var], value: &'f Expr) {
        let values = match vars {
            [_] => SmallVec::from([self.value(value)]),
            _ => self.values(value, &self.types(vars)),
        };
        for (var, value) in vars.iter().zip(values) {
            self.variables[var.index()] = Some(value);
        }
    }

    fn compute(&mut self, expr: &Expr, operation: Operation) -> Operand {
        let hole = constant(word::HOLE, Kinds::NIL);
        let fields = match (operation.op, &operation.operands[..]) {
            (Op::Native(Native::Cons), &[car, cdr]) => Some([car, cdr]),
            (Op::OpenCons(Field::Car), &[cdr]) => Some([hole, cdr]),
            (Op::OpenCons(Field::Cdr), &[car]) => Some([car, hole]),
            _ => None,
        };
        let is_read = matches!(operation.op, Op::Native(Native::Car | Native::Cdr));
        let result = self.register(expr.ty, is_wide_word(expr.ty) && !is_read);
        if let (Op::Native(Native::Cdr), &[Operand { source: Source::Reg(pair), ty }]) =
            (operation.op, &operation.operands[..])
            && ty.is(Kinds::CONS)
        {
            self.cdr_of.insert(result, pair);
        }
        let (Some(at), origin) = (self.current, operation.origin) else { return self.read(result) };
        let instructions = &mut self.graph.blocks[at].instructions;
        match (fields, instructions.last_mut()) {
            (Some(fields), Some(Instruction::Allocate(conses, _)))
                if conses.len() < LARGEST_ALLOCATION =>
            {
                conses.push((result, fields));
            }
            (Some(fields), _) => {
                instructions.push(Instruction::Allocate(vec![(result, fields)], origin))
            }
            (None, _) => instructions.push(Instruction::Compute(result, operation)),
        }
        if shape::allocates(expr) {
            if heap::is_stressed() {
                self.poll(origin, true);
            } else if fields.is_none() && self.progress[at] == Progress::Called {
                self.progress[at] = Progress::AllocatedAfterCall;
            }
        }
        self.read(result)
    }

    fn call(&mut self, callee: FunctionId, arguments: &'f [Expr], types: &[Type]) -> Operands {
        let arguments = self.operands(arguments);
        let results: Vec<Reg> = types.iter().map(|&ty| self.register(ty, false)).collect();
        let values = results.iter().map(|&reg| self.read(reg)).collect();
        let roots = self.callees.can_collect(callee).then(Vec::new);
        self.push(Instruction::Call(results, callee, arguments, roots));
        if let Some(at) = self.current {
            self.progress[at] = self.progress[at].max(Progress::Called);
        }
        values
    }

    fn branch(
        &mut self,
        expr: &'f Expr,
        [test, then, otherwise]: &'f [Expr; 3],
        destination: Destination,
    ) {
        if let Some(cases) = shape::cases(expr) {
            return self.switch(&cases, destination);
        }
        let arms = [then, otherwise].map(|arm| (arm, self.target(arm, destination)));
        if let (block, true) = arms[1].1 {
            self.graph.blocks[block].is_cold |= shape::is_fixer(test, then, otherwise);
        }
        self.deliver(test, Destination::Test(arms[0].1.0, arms[1].1.0));
        for (arm, (block, is_new)) in arms {
            if is_new {
                self.start(block);
                self.deliver(arm, destination);
            }
        }
    }

    /// The block that an arm starts in, and whether that is a new one.
    fn target(&mut self, arm: &Expr, destination: Destination) -> (BlockId, bool) {
        if let (Some(value), Destination::Test(yes, no)) = (arm.as_constant(), destination) {
            return (if value.is_nil() { no } else { yes }, false);
        }
        let block = self.block(&[]);
        self.graph.blocks[block].is_cold = shape::is_unlikely(arm);
        self.graph.blocks[block].weight = shape::weight(arm);
        (block, true)
    }

    fn switch(&mut self, cases: &Cases<'f>, destination: Destination) {
        let subject = self.value(cases.subject);
        let arms = cases.arms.iter().map(|&(_, arm)| arm).chain([cases.otherwise]);
        let arms: Vec<_> = arms.map(|arm| (arm, self.block(&[]))).collect();
        let keyed = cases.arms.iter().zip(&arms);
        let keyed = keyed
            .flat_map(|((keys, _), &(_, block))| keys.iter().map(move |&key| (key, edge(block))));
        let (keys, mut edges): (Vec<_>, Vec<_>) = keyed.unzip();
        edges.extend(arms.last().map(|&(_, block)| edge(block)));
        self.finish(Exit::Switch(subject, keys, edges));
        for (arm, block) in arms {
            self.start(block);
            self.deliver(arm, destination);
        }
    }

    fn repeat(&mut self, repeat: &'f Loop, destination: Destination) {
        let initial = self.operands(&repeat.initial);
        let header = self.block(&self.types(&repeat.params));
        self.jump(header, initial);
        let calls = self.is_likely_to_collect(&repeat.body);
        self.graph.blocks[header].loop_with_calls = Some(calls);
        if calls {
            self.progress[header] = self.progress[header].max(Progress::Called);
        }
        self.start(header);
        for (index, param) in repeat.params.iter().enumerate() {
            self.variables[param.index()] =
                Some(self.read(self.graph.blocks[header].params[index]));
        }
        self.loops.push((repeat, header, shape::pass_cost(repeat)));
        self.deliver(&repeat.body, destination);
        self.loops.pop();
    }

    /// Whether this pass shortens the list that a loop walks. Such passes soon come to an end, and
    /// need no poll.
    fn walks_a_list(&mut self, header: BlockId, next: &[Operand]) -> bool {
        let params = &self.graph.blocks[header].params;
        let shrinks = |&index: &usize| matches!(next[index].source, Source::Reg(reg) if self.cdr_of.get(&reg) == Some(&params[index]));
        // All such passes must shorten the same list, or each could undo another's work.
        let Some(index) =
            self.walked.get(&header).copied().or_else(|| (0..params.len()).find(shrinks))
        else {
            return false;
        };
        let walks = shrinks(&index);
        self.walked.insert(header, index);
        walks
    }

    fn is_likely_to_collect(&self, expr: &Expr) -> bool {
        expr.contains(&|part| {
            matches!(part.kind, Kind::Call(callee, _) if !callee.fallback && self.callees.can_collect(callee))
        })
    }

    fn poll(&mut self, origin: Symbol, collects: bool) {
        self.push(Instruction::Poll(origin, collects.then(Safepoint::default)));
    }

    fn push(&mut self, instruction: Instruction) {
        if let Some(at) = self.current {
            self.graph.blocks[at].instructions.push(instruction);
        }
    }

    fn jump(&mut self, target: BlockId, arguments: Operands) {
        self.finish(Exit::Jump(Edge { arguments, ..edge(target) }));
    }

    fn finish(&mut self, exit: Exit<'f>) {
        let Some(at) = self.current.take() else { return };
        let is_cold = self.graph.blocks[at].is_cold;
        for edge in exit.edges() {
            let target = &mut self.graph.blocks[edge.target];
            target.predecessors += 1;
            target.likely_predecessors += usize::from(!is_cold);
            self.progress[edge.target] = self.progress[edge.target].max(self.progress[at]);
        }
        self.graph.blocks[at].exit = exit;
    }

    /// Goes on in `id`, all of whose predecessors are built but those that close a loop.
    fn start(&mut self, id: BlockId) {
        let block = &mut self.graph.blocks[id];
        block.is_cold |= block.likely_predecessors == 0 && !self.graph.order.is_empty();
        self.current = (block.predecessors > 0).then_some(id);
        self.graph.order.extend(self.current);
    }

    fn block(&mut self, params: &[Type]) -> BlockId {
        let params = params.iter().map(|&ty| self.register(ty, is_wide_word(ty))).collect();
        self.graph.blocks.push(Block { params, ..Block::default() });
        self.progress.push(Progress::NoCall);
        self.graph.blocks.len() - 1
    }

    fn register(&mut self, ty: Type, unboxed: bool) -> Reg {
        self.graph.registers.push(Register { ty, unboxed, slot: None });
        self.graph.registers.len() - 1
    }

    fn read(&self, reg: Reg) -> Operand {
        Operand { source: Source::Reg(reg), ty: self.graph.registers[reg].ty }
    }

    fn types(&self, vars: &[Var]) -> Vec<Type> {
        vars.iter().map(|&var| self.function.vars[var].ty).collect()
    }
}

fn edge(target: BlockId) -> Edge {
    Edge { target, arguments: Operands::new(), transfers: Vec::new() }
}

fn constant(word: Word, ty: impl Into<Type>) -> Operand {
    Operand { source: Source::Constant(word), ty: ty.into() }
}
