//! What outlives a call is counted, and is freed when nothing needs it.

use std::sync::Barrier;

use aij_core::{Console, EvalError, Host, Limits, Ref, Symbol, Value};

use crate::isolation::{run_isolated, wait_until};
use crate::source::{Subject, read, scaled};

const MIB: usize = 1 << 20;
/// More than what a thread may not have reported, with the constants of compiled code.
const TOLERANCE_BYTES: usize = 16 << 10;

const FUNCTIONS: &str = r#"
    (defun holder () (:make-array 0 1 nil))
    (defun store (a x) (:array-set 0 a 0 x))
    (defun store-array (a n) (store a (:make-array 64 n 1)))
    (defun store-list (a n) (store a (upto n)))
    (defun store-atoms (a n) (store a (cons (ash 1 n) (cons (unary-/ (ash 1 n)) (subseq "" 0 n)))))
    (defun store-honses (a n) (store a (honses n nil)))
    (defun honses (n tail) (if (zp n) tail (honses (binary-+ n -1) (:hons n tail))))
    (defun store-sparse (a n) (store a (touch (:make-array 8 4294967296 1) n)))
    (defun touch-stored (a n) (touch (:array-get 0 a 0) n))
    (defun touch (a n)
      (if (zp n) a (return-last 'progn (:array-set 8 a (binary-* n 1000000) 2) (touch a (binary-+ n -1)))))
    (defun index (l n)
      (return-last 'progn
        (if (:annotation 'table l) nil (:annotate 'table l (:make-array 8 n 1)))
        (fmt-to-comment-window "x" nil 0 nil nil)))
    (defun is-indexed (l) (if (:annotation 'table l) t nil))
    (defun send-strings (n size)
      (if (zp n) 'done
        (return-last 'progn (:call-host 'receive (cons (subseq "" 0 size) nil))
                            (send-strings (binary-+ n -1) size))))
    (defun send-and-keep (n size)
      (let ((kept (subseq "kept" 0 size)))
        (return-last 'progn (:call-host 'receive (cons kept nil))
                            (return-last 'progn (send-strings n size) (subseq kept 0 4)))))"#;

fn call(subject: &Subject, name: &str, arguments: &[Value], host: &mut dyn Host) -> Value {
    subject.program.function(Symbol::acl2(name)).unwrap().call(arguments, host).unwrap()
}

fn measure_growth(baseline: usize) -> usize {
    Value::count_shared_bytes().saturating_sub(baseline)
}

#[test]
fn what_a_call_stores_in_its_argument_is_counted_until_it_is_freed() {
    run_isolated(|| {
        let subject = Subject::new(FUNCTIONS);
        for (name, size, min_bytes) in [
            ("STORE-ARRAY", MIB, 8 * MIB),
            ("STORE-LIST", 2000, 2000 * 32),
            ("STORE-ATOMS", 8 * MIB, 10 * MIB),
            ("STORE-HONSES", 2000, 2000 * 32),
            ("STORE-SPARSE", 1000, 1000 * 4096),
        ] {
            let holder = subject.run("(holder)").unwrap();
            call(&subject, name, &[holder.clone(), 0.into()], &mut Console);
            call(&subject, "STORE", &[holder.clone(), Value::NIL], &mut Console);
            let baseline = Value::count_shared_bytes();
            call(&subject, name, &[holder.clone(), size.into()], &mut Console);
            let growth = measure_growth(baseline - 1024);
            assert!((min_bytes..min_bytes + MIB).contains(&growth), "{name}: {growth}");
            drop(holder);
            assert!(Value::count_shared_bytes().abs_diff(baseline) < TOLERANCE_BYTES, "{name}");
        }
    });
}

#[test]
fn the_pages_that_a_later_call_commits_are_counted() {
    run_isolated(|| {
        let subject = Subject::new(FUNCTIONS);
        let holder = subject.run("(holder)").unwrap();
        let baseline = Value::count_shared_bytes();
        call(&subject, "STORE-SPARSE", &[holder.clone(), 0.into()], &mut Console);
        assert!(measure_growth(baseline) < MIB);
        call(&subject, "TOUCH-STORED", &[holder.clone(), 1024.into()], &mut Console);
        assert!((4 * MIB..5 * MIB).contains(&measure_growth(baseline)));
        drop(holder);
        assert!(Value::count_shared_bytes().abs_diff(baseline) < TOLERANCE_BYTES);
    });
}

#[test]
fn duplicate_annotations_of_overlapping_calls_expire() {
    struct Rendezvous<'b>(&'b Barrier);
    impl Host for Rendezvous<'_> {
        fn print(&mut self, _: &[u8]) {
            self.0.wait();
        }
    }
    run_isolated(|| {
        const THREAD_COUNT: usize = 8;
        let (subject, list) = (Subject::new(FUNCTIONS), read("(1 2 3)"));
        let (baseline, barrier) = (Value::count_shared_bytes(), Barrier::new(THREAD_COUNT));
        std::thread::scope(|scope| {
            for _ in 0..THREAD_COUNT {
                scope.spawn(|| {
                    call(&subject, "INDEX", &[list.clone(), MIB.into()], &mut Rendezvous(&barrier));
                    Value::count_shared_bytes();
                });
            }
        });
        wait_until(|| measure_growth(baseline) < MIB + TOLERANCE_BYTES);
        assert!(measure_growth(baseline) > MIB - TOLERANCE_BYTES);
        assert_eq!(
            call(&subject, "IS-INDEXED", std::slice::from_ref(&list), &mut Console),
            Value::T
        );
        drop(list);
        assert!(measure_growth(baseline) < TOLERANCE_BYTES);
    });
}

#[test]
fn strings_that_a_host_has_dropped_are_freed_during_the_call() {
    /// Keeps the latest arguments, and records the most shared bytes.
    struct Receiver(Value, usize);
    impl Host for Receiver {
        fn call_constrained(&mut self, _: Symbol, arguments: Ref) -> Result<Value, EvalError> {
            self.0 = arguments.to_value();
            self.1 = self.1.max(Value::count_shared_bytes());
            Ok(Value::NIL)
        }
    }
    run_isolated(|| {
        Limits { heap: 8 * MIB, ..Limits::current() }.install();
        let (subject, mut receiver) = (Subject::new(FUNCTIONS), Receiver(Value::NIL, 0));
        let arguments = [scaled(5000).into(), (64 << 10).into()];
        assert_eq!(call(&subject, "SEND-AND-KEEP", &arguments, &mut receiver), read("\"kept\""));
        assert_eq!(receiver.0.car().as_string(), Some(&[0; 64 << 10][..]));
        assert!(receiver.1 < 16 * MIB, "{}", receiver.1);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn the_timer_thread_exits_when_idle_and_restarts() {
    struct Interrupter(usize);
    impl Host for Interrupter {
        fn interrupted(&mut self) -> bool {
            self.0 = count_timer_threads();
            true
        }
    }
    fn count_timer_threads() -> usize {
        let tasks = std::fs::read_dir("/proc/self/task").unwrap().flatten();
        let names = tasks.filter_map(|task| std::fs::read(task.path().join("comm")).ok());
        names.filter(|name| name == b"aij-ticker\n").count()
    }
    run_isolated(|| {
        let subject = Subject::new("(defun spin (n) (if (equal n -1) n (spin n)))");
        let spin = subject.program.function(Symbol::acl2("SPIN")).unwrap();
        for _ in 0..2 {
            let mut host = Interrupter(0);
            let error = spin.call(&[0.into()], &mut host).unwrap_err();
            assert_eq!(error.failure(), &aij_core::Failure::Interrupted);
            assert!(host.0 <= 1);
            wait_until(|| count_timer_threads() == 0);
        }
    });
}
