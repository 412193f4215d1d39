use super::Interpreter;
use crate::testing::read;
use crate::{Class, Definition, Failure, Guards, Host, Symbol, Term, Value, World};

fn world() -> World {
    let definitions = read(
        "((even (n) 't (if (equal n '0) 't (odd (binary-+ n '-1))))
          (odd (n) 't (if (equal n '0) 'nil ((lambda (m) (even m)) (binary-+ n '-1))))
          (sum (n) 't (if (equal n '0) '0 (binary-+ n (sum (binary-+ n '-1)))))
          (endless (n) 't (cons n (endless n)))
          (spin () 't (spin))
          (branch (n) (integerp n) (return-last 'mbe1-raw ':exec ':logic))
          (unguarded (n) 't (cons (branch n) n)))",
    );
    let mut world = World::new();
    for definition in definitions.iter() {
        let [name, formals, guard, body] = definition.iter().collect::<Vec<_>>()[..] else {
            panic!()
        };
        let name = name.as_symbol().unwrap();
        let formals = formals.iter().filter_map(Value::as_symbol).collect();
        let class =
            if name == Symbol::acl2("UNGUARDED") { Class::Unverified } else { Class::Verified };
        let [guard, body] = [guard, body].map(|term| Term::new(term.clone()).unwrap());
        world.define(Definition { guard, class, ..Definition::new(name, formals, body) }).unwrap();
    }
    world
}

fn run(interpreter: &Interpreter, term: &str, host: &mut dyn Host) -> String {
    let result = interpreter.evaluate(
        &Term::new(read(term)).unwrap(),
        &[(Symbol::acl2("X"), 5.into())],
        host,
    );
    result.map_or_else(|error| error.to_string(), |value| value.to_string())
}

#[track_caller]
fn check(guards: Guards, term: &str, expected: &str) {
    assert_eq!(run(&Interpreter::new(&world(), guards), term, &mut Vec::new()), expected);
}

#[test]
fn each_body_sees_its_own_variables() {
    check(Guards::Check, "(cons ((lambda (x y) (cons y x)) '1 x) x)", "((5 . 1) . 5)");
    check(Guards::Check, "y", "Y is a variable with no value");
}

#[test]
fn guards_choose_the_branch_of_mbe() {
    check(Guards::Check, "(branch x)", ":EXEC");
    check(Guards::Check, "(branch 'a)", "the call (BRANCH 'A) violates the guard (INTEGERP N)");
    check(Guards::Check, "(unguarded x)", "(:EXEC . 5)");
    check(Guards::Check, "(unguarded 'a)", "the call (BRANCH 'A) violates the guard (INTEGERP N)");
    check(Guards::Ignore, "(unguarded 'a)", "(:LOGIC . A)");
    check(Guards::Assume, "(branch 'a)", ":EXEC");
    check(Guards::Ignore, "(branch x)", ":LOGIC");
}

#[test]
fn effects_happen_once_and_in_order() {
    let print = |text| format!("(fmt-to-comment-window '\"{text}\" 'nil '0 'nil 'nil)");
    let test = format!("(return-last 'progn {} x)", print("a"));
    let term = format!("(cons (if {test} {test} {}) {})", print("b"), print("c"));
    let mut printed = Vec::new();
    assert_eq!(run(&Interpreter::new(&world(), Guards::Check), &term, &mut printed), "(5)");
    assert_eq!(printed, b"ac");
}

#[test]
fn recursion_takes_no_machine_stack() {
    check(Guards::Check, "(sum '300000)", "45000150000");
}

#[test]
fn tail_calls_take_no_room_but_other_calls_do() {
    let world = world();
    let interpreter =
        Interpreter { stack_limit: 1 << 16, ..Interpreter::new(&world, Guards::Check) };
    assert_eq!(run(&interpreter, "(even '100001)", &mut Vec::new()), "NIL");
    let error =
        interpreter.call(Symbol::acl2("ENDLESS"), &[Value::T], &mut Vec::new()).unwrap_err();
    assert_eq!(error.failure(), &Failure::StackExhausted(1 << 16));
}

#[test]
fn a_loop_ends_by_the_step_limit_or_the_host() {
    struct Impatient;
    impl Host for Impatient {
        fn interrupted(&mut self) -> bool {
            true
        }
    }
    let world = world();
    let interpreter = Interpreter::new(&world, Guards::Check).with_step_limit(5000);
    assert_eq!(
        run(&interpreter, "(spin)", &mut Vec::new()),
        "the limit of 5000 steps is exhausted, in SPIN"
    );
    assert_eq!(run(&interpreter, "(spin)", &mut Impatient), "the call was interrupted, in SPIN");
    assert_eq!(run(&interpreter, "(sum x)", &mut Vec::new()), "15");
}

#[test]
fn a_wrong_call_is_an_error() {
    check(Guards::Check, "(missing x)", "the function MISSING is not defined");
    check(Guards::Check, "(sum x x)", "SUM takes 1 argument(s), but is given 2");
    let error = Interpreter::new(&world(), Guards::Check).call(Symbol::CAR, &[], &mut Vec::new());
    assert_eq!(error.unwrap_err().to_string(), "CAR takes 1 argument(s), but is given 0");
}

#[test]
fn a_budget_bounds_what_natives_make() {
    let world = world();
    let interpreter = Interpreter::new(&world, Guards::Check).with_budget(500);
    let too_large = "an integer would have more than 65536 bits";
    for (term, expected) in [
        ("(expt '3 '100000000)", too_large),
        ("(ash '1 '70000)", too_large),
        ("(integerp (ash '1 '60000))", "the limit of 500 steps is exhausted"),
        ("(integerp (ash '1 '600))", "T"),
        ("(expt '-1 '100000000)", "1"),
    ] {
        assert_eq!(run(&interpreter, term, &mut Vec::new()), expected, "{term}");
    }
}
