//! The one policy for failures: each becomes a Java exception, and so does a panic.

use std::any::Any;

use aij_core::{EvalError, Failure, PackageError, Value};
use jni::errors::ErrorPolicy;
use jni::objects::{JClass, JThrowable};
use jni::{Env, JValue, jni_sig, jni_str};

use crate::arrays::long_array;
use crate::wire::{Malformed, Message};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a native method gives no result.
pub(crate) enum Error {
    /// An exception to throw.
    Exception(Box<Exception>),
    /// JNI failed. Usually an exception is already pending.
    Jni(Box<jni::errors::Error>),
}

pub(crate) struct Exception {
    kind: Kind,
    message: String,
    /// A list: the function or `NIL`, and then what the kind adds.
    details: Value,
}

/// `Failures.java` has the same numbers.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    IllegalArgument,
    IllegalState,
    GuardViolation,
    HardError,
    UndefinedPackage,
    Unavailable,
    StackExhausted,
    HeapExhausted,
    Interrupted,
    Internal,
}

impl Error {
    pub(crate) fn new(kind: Kind, message: impl ToString) -> Self {
        Self::Exception(Box::new(Exception::new(kind, message)))
    }

    pub(crate) fn illegal_argument(message: impl ToString) -> Self {
        Self::new(Kind::IllegalArgument, message)
    }

    pub(crate) fn illegal_state(message: impl ToString) -> Self {
        Self::new(Kind::IllegalState, message)
    }
}

impl From<jni::errors::Error> for Error {
    fn from(error: jni::errors::Error) -> Self {
        Self::Jni(Box::new(error))
    }
}

impl From<Malformed> for Error {
    #[cold]
    fn from(_: Malformed) -> Self {
        Self::new(Kind::Internal, "the words from Java are not a value")
    }
}

impl From<PackageError> for Error {
    fn from(error: PackageError) -> Self {
        match error {
            PackageError::OutOfOrder { .. } | PackageError::Conflict(_) => {
                Self::illegal_state(error)
            }
            PackageError::InvalidName(_)
            | PackageError::ForbiddenImport(..)
            | PackageError::RepeatedImport(..) => Self::illegal_argument(error),
        }
    }
}

impl From<EvalError> for Error {
    #[cold]
    fn from(error: EvalError) -> Self {
        let mut details = vec![error.function().map_or(Value::NIL, Value::from)];
        let kind = match error.failure() {
            Failure::GuardViolation { function, guard, arguments } => {
                details = vec![(*function).into(), guard.clone(), Value::list(arguments.clone())];
                Kind::GuardViolation
            }
            Failure::HardError { context, .. } => {
                details.push(context.clone());
                Kind::HardError
            }
            Failure::UndefinedPackage(_) => Kind::UndefinedPackage,
            Failure::UndefinedFunction(_) => Kind::IllegalState,
            Failure::Unavailable(function, _) => {
                details = vec![(*function).into()];
                Kind::Unavailable
            }
            Failure::ArgumentCount { .. } | Failure::StobjMisuse(_) => Kind::IllegalArgument,
            Failure::StackExhausted(_) => Kind::StackExhausted,
            Failure::HeapExhausted(_) | Failure::IntegerTooLarge(_) => Kind::HeapExhausted,
            Failure::Interrupted | Failure::StepsExhausted(_) => Kind::Interrupted,
            Failure::Internal(_) => Kind::Internal,
        };
        let exception =
            Exception { kind, message: error.to_string(), details: Value::list(details) };
        Self::Exception(Box::new(exception))
    }
}

impl Exception {
    fn new(kind: Kind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string(), details: Value::list([Value::NIL]) }
    }

    fn throw(&self, env: &mut Env, bridge: &JClass) -> jni::errors::Result<()> {
        let message = env.new_string(&self.message)?;
        let details = long_array(env, &Message::top_of(self.details.as_ref(), 0).send())?;
        let arguments = [JValue::Int(self.kind as i32), (&message).into(), (&details).into()];
        let signature = jni_sig!("(ILjava/lang/String;[J)Ljava/lang/Throwable;");
        let exception =
            env.call_static_method(bridge, jni_str!("exception"), signature, &arguments)?;
        let exception = env.cast_local::<JThrowable>(exception.l()?)?;
        env.throw(exception)
    }
}

/// Throws what `Bridge.exception` makes, unless an exception is pending.
pub(crate) struct Throw;

impl Throw {
    fn exception<T: Default>(env: &mut Env, bridge: &JClass, exception: &Exception) -> T {
        if !env.exception_check() {
            // Throwing reports success as an error, so what counts is whether one is pending.
            let _ = exception.throw(env, bridge);
        }
        if !env.exception_check() {
            let _ = env.throw(exception.message.as_str());
        }
        T::default()
    }
}

impl<T: Default> ErrorPolicy<T, Error> for Throw {
    type Captures<'local: 'method, 'method> = &'method JClass<'local>;

    fn on_error<'local: 'method, 'method>(
        env: &mut Env<'local>,
        bridge: &mut Self::Captures<'local, 'method>,
        error: Error,
    ) -> jni::errors::Result<T> {
        let exception = match error {
            Error::Exception(exception) => *exception,
            Error::Jni(error) => Exception::new(Kind::Internal, format!("JNI failed: {error}")),
        };
        Ok(Self::exception(env, bridge, &exception))
    }

    fn on_panic<'local: 'method, 'method>(
        env: &mut Env<'local>,
        bridge: &mut Self::Captures<'local, 'method>,
        payload: Box<dyn Any + Send>,
    ) -> jni::errors::Result<T> {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        let exception = Exception::new(Kind::Internal, format!("internal error: {text}"));
        Ok(Self::exception(env, bridge, &exception))
    }
}
