//! Safe Rust cannot reach freed memory, code is never writable, and failures of the system are errors.

use aij_core::{Console, Heap, Native, Ref, Symbol, Value};

use crate::source::{Subject, read, scaled};

/// Allocates over the memory of values that have just been freed.
fn overwrite_freed_memory() -> Vec<Value> {
    (0..100).map(|_| read("(\"overwritten\" -1 -2)")).collect()
}

#[test]
fn a_native_keeps_what_it_stores_from_a_shorter_borrow() {
    const TEXT: &str = "(\"stored text\" 1 2)";
    let (kind, tag) = (Ref::from(0), Ref::symbol(Symbol::acl2("TAG")));
    let escaped = Heap::scoped(|heap| {
        let cons = heap.cons(Ref::NIL, Ref::NIL)?;
        let array = Native::MakeArray.call(heap, &[kind, 2.into(), Ref::NIL])?;
        Native::ArraySet.call(heap, &[kind, array, 0.into(), read(TEXT).as_ref()])?;
        Native::Annotate.call(heap, &[tag, cons, read(TEXT).as_ref()])?;
        Heap::scoped(|other| {
            let list = other.list([1.into(), 2.into()], Ref::NIL)?;
            let list = other.cons(other.string(b"stored text")?, list)?;
            Native::ArraySet.call(heap, &[kind, array, 1.into(), list]).map(drop)
        })?;
        let _garbage = overwrite_freed_memory();
        Heap::scoped(|other| other.list([Ref::T; 10], Ref::NIL).map(drop))?;
        for index in [0, 1] {
            let element = Native::ArrayGet.call(heap, &[kind, array, index.into()])?;
            assert_eq!(element.to_value(), read(TEXT));
        }
        assert_eq!(Native::Annotation.call(heap, &[tag, cons])?.to_value(), read(TEXT));
        Ok(array.to_value())
    });
    let arguments = [0.into(), escaped.unwrap(), 1.into()];
    assert_eq!(Native::ArrayGet.apply(&arguments, &mut Console), Ok(read(TEXT)));
}

#[test]
fn a_call_leaves_an_argument_in_another_heap_unchanged() {
    let subject = Subject::new(
        "(defun make () (:make-array 0 1 nil))
         (defun build (n) (cons (ash 1 70) (upto n)))
         (defun store (a x n) (return-last 'progn (:array-set 0 a 0 x) (len (upto n))))",
    );
    let function = |name| subject.program.function(Symbol::acl2(name)).unwrap();
    let store_and_free = |list: Ref| {
        let (array, waste) = (subject.run("(make)").unwrap(), Value::from(scaled(500_000)));
        let arguments = [array.as_ref(), list, waste.as_ref()];
        function("STORE").call_then(&arguments, &mut Console, |_| ()).unwrap();
        drop(array);
        let _garbage = overwrite_freed_memory();
        assert_eq!(list.to_value(), read("(1180591620717411303424 2 1)"));
    };
    function("BUILD").call_then(&[2.into()], &mut Console, store_and_free).unwrap();
    Heap::scoped(|heap| {
        store_and_free(heap.list([heap.integer(1_i128 << 70)?, 2.into(), 1.into()], Ref::NIL)?);
        Ok(())
    })
    .unwrap();
}

#[test]
fn code_is_installed_while_other_threads_run_its_neighbours() {
    let definitions = (0..200).map(|n| format!("(defun add-{n} (x) (binary-+ x {n}))"));
    let subject = Subject::new(&definitions.collect::<String>());
    std::thread::scope(|scope| {
        let compiler = scope.spawn(|| {
            for n in 0..200 {
                assert_eq!(subject.run(&format!("(add-{n} 1)")), Ok(Value::from(n + 1)));
            }
        });
        let running = subject.program.function(Symbol::acl2("ADD-0")).unwrap();
        while !compiler.is_finished() {
            assert_eq!(running.call(&[5.into()], &mut Console), Ok(5.into()));
        }
    });
    #[cfg(target_os = "linux")]
    for mapping in std::fs::read_to_string("/proc/self/maps").unwrap().lines() {
        assert!(!mapping.split(' ').nth(1).unwrap().contains("wx"), "{mapping}");
    }
}

#[cfg(target_os = "linux")]
mod system_failures {
    use aij_core::Failure;
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W};

    use super::*;
    use crate::isolation::run_isolated;

    /// Makes the system call `number` fail on this thread, if its third argument is `argument` or
    /// that is `None`.
    #[allow(unsafe_code)]
    fn inject_failure(number: libc::c_long, argument: Option<libc::c_int>) {
        let instruction = |code: u32, k, jf| libc::sock_filter { code: code as u16, jt: 0, jf, k };
        let load = |offset| instruction(BPF_LD | BPF_W | BPF_ABS, offset, 0);
        let skip_unless = |k, count| instruction(BPF_JMP | BPF_JEQ | BPF_K, k, count);
        let mut filter = [
            load(0),
            skip_unless(number as u32, 3),
            load(32),
            skip_unless(argument.unwrap_or(0) as u32, argument.is_some().into()),
            instruction(BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EAGAIN as u32, 0),
            instruction(BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
        ];
        let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
        // SAFETY: the kernel copies the program.
        unsafe {
            assert_eq!(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_u64, 0_u64, 0_u64, 0_u64), 0);
            let mode = u64::from(libc::SECCOMP_MODE_FILTER);
            assert_eq!(libc::prctl(libc::PR_SET_SECCOMP, mode, &raw const program), 0);
        }
    }

    /// Checks that a first call fails with `expected` on a thread that has run `inject`, and then
    /// succeeds on another.
    fn check_failure(inject: fn(), expected: &str) {
        run_isolated(|| {
            let subject = Subject::new("");
            let call_with_failure = || {
                inject();
                [(); 2].map(|()| subject.run("(upto 2)"))
            };
            for outcome in
                std::thread::scope(|scope| scope.spawn(call_with_failure).join().unwrap())
            {
                let error = outcome.unwrap_err();
                let is_expected = |message: &String| message.contains(expected);
                assert!(
                    matches!(error.failure(), Failure::Internal(m) if is_expected(m)),
                    "{error}"
                );
            }
            assert_eq!(subject.run("(upto 2)"), Ok(read("(2 1)")));
        });
    }

    #[test]
    fn a_stack_without_guard_pages_is_an_error() {
        let inject = || inject_failure(libc::SYS_mprotect, Some(libc::PROT_NONE));
        check_failure(inject, "cannot protect the guard pages of a stack");
    }

    #[test]
    fn code_that_cannot_be_written_is_an_error() {
        let inject = || inject_failure(libc::SYS_mremap, None);
        check_failure(inject, "cannot make memory for machine code");
    }

    #[test]
    fn a_timer_thread_that_cannot_start_is_an_error() {
        let inject = || {
            [libc::SYS_clone, libc::SYS_clone3]
                .into_iter()
                .for_each(|number| inject_failure(number, None))
        };
        check_failure(inject, "cannot start the timer thread");
    }
}
