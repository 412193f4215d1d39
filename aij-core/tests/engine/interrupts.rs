//! Natives on large operands: they can be interrupted, and give num-bigint's results.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use aij_core::reader::read_one;
use aij_core::{BigRational, Console, Failure, Host, Native, Package, Symbol, Value};
use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use crate::source::{Subject, read};

/// Counts the bytes that each thread has allocated and not freed.
struct CountingAllocator;

thread_local!(static LIVE_BYTES: Cell<isize> = const { Cell::new(0) });

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: every request goes to the system's allocator unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Interrupts at the last of so many checks. A call makes only a few outside its natives.
struct Countdown(usize);

impl Host for Countdown {
    fn interrupted(&mut self) -> bool {
        self.0 -= 1;
        self.0 == 0
    }
}

fn generate_integer(random: &mut fastrand::Rng, word_count: usize) -> BigInt {
    let digits = std::iter::repeat_with(|| random.u32(1..)).take(2 * word_count);
    BigInt::new(Sign::Plus, digits.collect())
}

#[test]
fn each_long_native_is_interrupted_and_frees_its_temporaries() {
    let mut random = fastrand::Rng::with_seed(1);
    let [x, y] = [(); 2].map(|()| generate_integer(&mut random, 200_000));
    let ratio = |n: &BigInt| Value::from(BigRational::new_raw(n.clone(), n + 1));
    let dag = (0..100).fold(Value::T, |tree, _| Value::cons(tree.clone(), tree));
    let operands =
        [Value::from(&x << (64 * 200_000_u32)), y.clone().into(), ratio(&x), ratio(&y), dag];
    for body in [
        "(expt 3 100000000)",
        "(expt 2/3 -50000000)",
        "(expt #c(2 3) 50000000)",
        "(binary-* x y)",
        "(explode-nonnegative-integer x '10 'nil)",
        "(mod (binary-* x x) 7)",
        "(floor x y)",
        "(ceiling x y)",
        "(round x y)",
        "(mod x y)",
        "(rem x y)",
        "(nonnegative-integer-quotient x y)",
        "(binary-* x (unary-/ y))",
        "(binary-+ p q)",
        "(binary-* p q)",
        "(floor p q)",
        "(< p q)",
        "(lexorder (cons p nil) (cons q nil))",
        "(unary-/ (complex x y))",
        "(mod-expt 3 x 1000003)",
        "(mod-expt 3 1000000007 y)",
        "(fmt-to-comment-window \"~x0\" (cons (cons #\\0 x) nil) 0 nil nil)",
        "(fmt-to-comment-window \"~x0\" (cons (cons #\\0 dag) nil) 0 nil nil)",
    ] {
        let subject = Subject::new(&format!("(defun f (x y p q dag) {body})"));
        let function = subject.program.function(Symbol::acl2("F")).unwrap();
        let interrupt = || {
            let error = function.call(&operands, &mut Countdown(8)).map(drop).expect_err(body);
            assert_eq!(error.failure(), &Failure::Interrupted, "{body}");
            LIVE_BYTES.get()
        };
        let [first, second] = [interrupt(), interrupt()];
        assert!(second - first < 64 << 10, "{body} leaks {} bytes", second - first);
    }
}

#[test]
fn printing_and_reading_are_interrupted() {
    let large = Value::from(generate_integer(&mut fastrand::Rng::with_seed(2), 200_000));
    let dag = (0..100).fold(Value::T, |tree, _| Value::cons(tree.clone(), tree));
    let digits = vec![b'7'; 4_000_000];
    let tasks: [&dyn Fn(); 3] = [
        &|| drop(large.to_string()),
        &|| dag.printed().write_to(std::io::sink()).unwrap(),
        &|| drop(read_one(&digits, Package::ACL2)),
    ];
    for task in tasks {
        let error = <dyn Host>::run_interruptibly(&mut Countdown(8), task).unwrap_err();
        assert_eq!(error.failure(), &Failure::Interrupted);
    }
}

#[test]
fn results_in_steps_are_those_of_one_step() {
    let apply = |native: Native, operands: &[&BigInt]| {
        let operands: Vec<_> = operands.iter().map(|&n| n.clone().into()).collect();
        native.apply(&operands, &mut Console).unwrap()
    };
    let mut random = fastrand::Rng::with_seed(3);
    let mut generate = |word_count| generate_integer(&mut random, word_count);
    let all_ones = |word_count: usize| -> BigInt { (BigInt::from(1) << (64 * word_count)) - 1 };
    for (x, y) in [
        (generate(9000), generate(8500)),
        (generate(26_000), -generate(14_000)),
        (-generate(40_000), generate(2000)),
        (-generate(20_000), -generate(9)),
        (generate(8193), generate(8193)),
        (all_ones(18_000), all_ones(9000)),
        (all_ones(18_000) - 1, all_ones(9000)),
        (all_ones(17_000) + 1, all_ones(9000) / 2 + 2),
    ] {
        assert!(apply(Native::Multiply, &[&x, &y]) == (&x * &y).into());
        let (quotient, remainder) = x.div_mod_floor(&y);
        assert!(apply(Native::Floor, &[&x, &y]) == quotient.into());
        assert!(apply(Native::Mod, &[&x, &y]) == remainder.into());
    }

    let ten = BigInt::from(10);
    assert!(
        apply(Native::Expt, &[&(-6).into(), &700_001.into()])
            == BigInt::from(-6).pow(700_001).into()
    );
    for n in [generate(9000), ten.pow(65_536), ten.pow(65_536) - 1, ten.pow(100_000) + 1] {
        let (value, text) = (Value::from(n.clone()), n.to_string());
        assert!(value.to_string() == text);
        assert!(read(&text) == value);
    }
    // The first two are one step, and the others several.
    for (exponent_words, modulus_words) in [(1, 1), (2, 40), (3, 500), (22_000, 1)] {
        let [base, exponent, modulus] = [600, exponent_words, modulus_words].map(&mut generate);
        for (base, modulus) in [(base.clone(), -&modulus), (-base, modulus)] {
            let exponent = &exponent | BigInt::from(1);
            let expected = base.modpow(&exponent, &modulus);
            assert!(apply(Native::ModExpt, &[&base, &exponent, &modulus]) == expected.into());
        }
    }
}
